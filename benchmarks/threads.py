"""Two threads against one, by the clock on the wall, for the main job of each game."""

from statistics import median
from time import perf_counter
from typing import Any

import click

from dealkit.batch.frames import results_of
from dealkit.batch.job import Job
from dealkit.batch.options import Options
from hermann_solver.jobs.solve import SolveJob, SolverEntry
from hermann_solver.plain import position
from hermann_solver.solving.names import Solver
from hermann_solver.solving.solve import Method
from solo_sim.jobs.simulate import SimulateJob
from solo_sim.players.seating import House
from solo_sim.players.styles import Player

ROUNDS = 3


def seconds(job: Job[Any, Any], deals: range, jobs: int) -> float:
    began = perf_counter()
    results_of(job, deals, Options(jobs=jobs))
    return perf_counter() - began


@click.command(help=__doc__)
def main() -> None:
    hermann = SolveJob([SolverEntry(position.Rules(), Method(Solver(), 1_000_000))])
    solo = SimulateJob([Player("steady")] * 4, House())
    batches: list[tuple[str, Job[Any, Any], range]] = [
        ("Hermann", hermann, range(1, 5001)),
        ("Solo", solo, range(1, 20_000_001)),
    ]
    for name, job, deals in batches:
        seconds(job, deals[:1], 1)  # compiles
        ratios = [seconds(job, deals, 1) / seconds(job, deals, 2) for _ in range(ROUNDS)]
        click.echo(f"{name}: {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    main()
