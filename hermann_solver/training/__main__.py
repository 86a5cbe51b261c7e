"""Train the solver's guide or the players' on deals above 10^12, and write it into the package.

SCHEDULE is a list of `new`, `fit=ROUNDS` and `tune=GENERATIONS`. `new` starts a fresh network, and
`new=64x16` one with 64 units and 16 hidden ones. Fitting the network and tuning the numbers should
take turns, since each changes the best of the other.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import click
import numpy as np

from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.system.threads import usable_cores
from hermann_solver.evaluation.guide import Guide, read_guide
from hermann_solver.evaluation.network import Shape, shape_of
from hermann_solver.training.player.self_play import PLAYER
from hermann_solver.training.solver.descent import SCALES, new_model, quantised
from hermann_solver.training.solver.fitting import fit_network
from hermann_solver.training.solver.searches import SOLVER
from hermann_solver.training.solver.tuning import tune_numbers

TRAINEES = {"solver": SOLVER, "player": PLAYER}


def write_guide(guide: Guide[Any], folder: Path) -> None:
    text = (folder / "guide.toml").read_text()
    for name, value in {**guide.parameters._asdict(), **guide.weights}.items():
        text = re.sub(rf"(?m)^{name} = -?\d+", f"{name} = {value}", text)
    (folder / "guide.toml").write_text(text)
    np.savez_compressed(folder / "network.npz", **{name: guide.network[name] for name in SCALES})


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(list(TRAINEES)))
@click.argument("schedule", nargs=-1, required=True)
@click.option("--folder", type=Path, help="Holds a copy of the guide, to train in its place.")
@click.option("--first", type=click.IntRange(FIRST_TUNING_DEAL), default=FIRST_TUNING_DEAL)
def main(name: str, schedule: tuple[str, ...], folder: Path | None, first: int) -> None:
    trainee, deals = TRAINEES[name], count(first)
    guide = read_guide(folder or trainee.folder, trainee.parameters_type)
    with ThreadPoolExecutor(usable_cores()) as pool:
        for item in schedule:
            match item.split("="):
                case ["new", *size]:
                    shape = (
                        Shape(*map(int, size[0].split("x"))) if size else shape_of(guide.network)
                    )
                    model = new_model(shape, np.random.default_rng(0))
                    guide = replace(guide, network=quantised(model))
                case ["fit", rounds]:
                    guide = fit_network(trainee, guide, deals, pool, int(rounds))
                case ["tune", generations]:
                    guide = tune_numbers(trainee, guide, deals, pool, int(generations))
                case _:
                    raise click.BadParameter(item)
            write_guide(guide, folder or trainee.folder)


if __name__ == "__main__":
    main()
