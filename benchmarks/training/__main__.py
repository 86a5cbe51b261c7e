"""Train the solver's guide on deals above 10^12, and write it into the package.

Fitting the network and tuning the numbers take turns, since each changes the best of the other.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import click
import numpy as np

from benchmarks.training.fitting import fit_network
from benchmarks.training.model import SCALES, new_model, quantised
from benchmarks.training.tuning import tune_numbers
from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.options import usable_cores
from hermann_solver.learned.guide import FOLDER, Guide, read_guide


def write_guide(guide: Guide, folder: Path) -> None:
    text = (FOLDER / "guide.toml").read_text()
    for name, value in {**guide.plan._asdict(), **guide.weights}.items():
        text = re.sub(rf"(?m)^{name} = -?\d+", f"{name} = {value}", text)
    (folder / "guide.toml").write_text(text)
    np.savez_compressed(folder / "network.npz", **{name: guide.network[name] for name in SCALES})


@click.command(help=__doc__, epilog="SCHEDULE is a list of new, fit=ROUNDS and tune=GENERATIONS.")
@click.argument("schedule", nargs=-1, required=True)
@click.option("--folder", type=Path, default=FOLDER, help="Where the guide is read and written.")
@click.option("--first", type=click.IntRange(FIRST_TUNING_DEAL), default=FIRST_TUNING_DEAL)
@click.option("--rate", default=0.0015, show_default=True, help="Of learning.")
def main(schedule: tuple[str, ...], folder: Path, first: int, rate: float) -> None:
    guide, deals = read_guide(folder), count(first)
    with ThreadPoolExecutor(usable_cores()) as pool:
        for item in schedule:
            match item.split("="):
                case ["new"]:
                    guide = guide._replace(network=quantised(new_model(np.random.default_rng(0))))
                case ["fit", rounds]:
                    guide = fit_network(guide, deals, pool, int(rounds), rate)
                case ["tune", generations]:
                    guide = tune_numbers(guide, deals, pool, int(generations))
                case _:
                    raise click.BadParameter(item)
            write_guide(guide, folder)


if __name__ == "__main__":
    main()
