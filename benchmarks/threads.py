"""Two threads against one, by the clock on the wall, for the main job of each game."""

from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter

import click

from hermann_solver import api as hermann
from solo_sim import api as solo

ROUNDS = 3


def seconds(batch: Callable[..., object], deals: int, jobs: int) -> float:
    began = perf_counter()
    batch(deals, jobs=jobs)
    return perf_counter() - began


@click.command(help=__doc__)
def main() -> None:
    batches = [
        ("Hermann", partial(hermann.solve, budget=1e6), 5000),
        ("Solo", partial(solo.simulate, rows=False), 20_000_000),
    ]
    for name, batch, deals in batches:
        seconds(batch, 1, 1)  # compiles
        ratios = [seconds(batch, deals, 1) / seconds(batch, deals, 2) for _ in range(ROUNDS)]
        click.echo(f"{name}: {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    main()
