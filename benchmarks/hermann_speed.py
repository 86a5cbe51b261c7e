"""Hermann beside the yardstick, on one core. They take turns, so both meet the same noise."""

from threading import Event
from time import process_time

import click
import pandas as pd

from benchmarks.yardstick import run_yardstick
from dealkit.tables import format_table
from hermann_solver.batch import SolveJob
from hermann_solver.plain.position import Rules

DEALS_IN_A_TURN = 20


@click.command(help=__doc__)
@click.option("--first", default=1, show_default=True)
@click.option("--deals", default=1000, show_default=True)
@click.option("--budget", default=1_000_000, show_default=True)
def main(first: int, deals: int, budget: int) -> None:
    job = SolveJob(Rules(), "best-first", budget)
    job.run_chunk([1], Event())  # compiles
    ours, theirs, our_seconds = [], [], 0.0
    for start in range(first, first + deals, DEALS_IN_A_TURN):
        turn = range(start, min(start + DEALS_IN_A_TURN, first + deals))
        theirs.append(run_yardstick(turn, budget))
        began = process_time()
        ours.append(job.run_chunk(turn, Event()).rows)
        our_seconds += process_time() - began

    runs = {"yardstick": pd.concat(theirs), job.solver: pd.concat(ours)}
    seconds = {"yardstick": runs["yardstick"]["seconds"].sum(), job.solver: our_seconds}
    rows = (
        (
            name,
            (run["result"] != "unknown").sum(),
            f"{seconds[name]:.1f}",
            f"{seconds[name] / seconds['yardstick']:.3f}",
        )
        for name, run in runs.items()
    )
    click.echo(format_table(["Solver", "Settled", "CPU seconds", "Ratio"], rows))


if __name__ == "__main__":
    main()
