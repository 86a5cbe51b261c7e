"""Train on deals above 10^12, and write the result into the package."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path

import click
import numpy as np

from dealkit.cli.options import Count
from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.learning.model import quantised
from dealkit.nn.network import shape_of, write_network
from dealkit.system.threads import MOST_THREADS, usable_cores
from hermann_solver.evaluation.solver_value import UNIT_BITS
from hermann_solver.players.networks import SHIPPED
from hermann_solver.solving.guide import FOLDER, SolverGuide, read_guide
from hermann_solver.training.player.learning import learn
from hermann_solver.training.solver.descent import new_model
from hermann_solver.training.solver.fitting import fit_network
from hermann_solver.training.solver.tuning import tune_numbers

PLAYER_GAMES = 1_000_000


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("schedule", nargs=-1, required=True)
@click.option("--folder", type=Path, default=FOLDER, help="Holds a copy of the guide to train.")
@click.option("--first", type=click.IntRange(FIRST_TUNING_DEAL), default=FIRST_TUNING_DEAL)
def solver(schedule: tuple[str, ...], folder: Path, first: int) -> None:
    """Train the solver's guide.

    SCHEDULE is a list of `new`, `fit=ROUNDS` and `tune=GENERATIONS`. `new` starts a fresh network,
    and `new=64x16` one with 64 units and 16 hidden ones. Fitting the network and tuning the numbers
    should take turns, since each changes the best of the other.
    """
    guide, deals = read_guide(folder), count(first)
    with ThreadPoolExecutor(usable_cores()) as pool:
        for item in schedule:
            match item.split("="):
                case ["new", *size]:
                    units, hidden = size[0].split("x") if size else shape_of(guide.network)[2:]
                    model = new_model(int(units), int(hidden), np.random.default_rng(0))
                    guide = replace(guide, network=quantised(model, UNIT_BITS))
                case ["fit", rounds]:
                    guide = fit_network(guide, deals, pool, int(rounds))
                case ["tune", generations]:
                    guide = tune_numbers(guide, deals, pool, int(generations))
                case _:
                    raise click.BadParameter(item)
            _write_guide(guide, folder)


def _write_guide(guide: SolverGuide, folder: Path) -> None:
    text = (folder / "guide.toml").read_text()
    for name, value in {**guide.parameters._asdict(), **guide.weights}.items():
        text = re.sub(rf"(?m)^{name} = -?\d+", f"{name} = {value}", text)
    (folder / "guide.toml").write_text(text)
    write_network(guide.network, folder / "network.npz")


@main.command()
@click.option("--games", type=Count(1, 10**10), default=PLAYER_GAMES, show_default=True)
@click.option("--out", type=Path, default=SHIPPED, help="In place of the shipped networks.")
@click.option("--work", type=Path, help="[default: build/NAME.work.npz, for --out NAME.npz]")
@click.option("--jobs", type=Count(1, MOST_THREADS), default=usable_cores)
def player(games: int, out: Path, work: Path | None, jobs: int) -> None:
    """Train the players' networks, and write their learning curve beside them.

    A run that is stopped goes on from the file --work, and so does one with more --games.
    """
    work = work or Path("build", f"{out.stem}.work.npz")
    for file in out, work:
        file.parent.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(jobs) as pool:
        learn(games, work, out, pool)


if __name__ == "__main__":
    main()
