"""Two threads against one, by the clock on the wall, for the main job of each game."""

from statistics import median
from time import perf_counter
from typing import Any

import click

from dealkit.batch import Batch
from dealkit.runner import run_chunks
from hermann_solver.batch import SolveJob
from hermann_solver.plain import position
from hermann_solver.solver_names import Solver
from hermann_solver.solvers import Method
from solo_sim.batch import SimulateJob
from solo_sim.players.seating import House, Seating
from solo_sim.players.styles import Player

ROUNDS = 3


def seconds(batch: Batch[Any], jobs: int) -> float:
    began = perf_counter()
    for _ in run_chunks(batch.run_chunk, batch.deals, batch.largest_chunk, jobs):
        pass
    return perf_counter() - began


@click.command(help=__doc__)
def main() -> None:
    hermann = SolveJob(position.Rules(), Method(Solver(), 1_000_000))
    solo = SimulateJob(Seating([Player("steady")] * 4, House()))
    batches: dict[str, Batch[Any]] = {
        "Hermann": hermann.batch(range(1, 1001)),
        "Solo": solo.batch(range(1, 10_000_001)),
    }
    for name, batch in batches.items():
        next(run_chunks(batch.run_chunk, batch.deals[:1], 1, 1))  # compiles
        ratios = [seconds(batch, 1) / seconds(batch, 2) for _ in range(ROUNDS)]
        click.echo(f"{name}: {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    main()
