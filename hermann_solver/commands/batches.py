"""The commands that run many deals, and the page that shows their results."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dealkit.cli.batch import batch_command, deals_argument, names_argument
from dealkit.cli.report import report_command
from dealkit.stats.formatting import format_table
from hermann_solver.batches.options import CompareOptions, SimulateOptions, SolveOptions
from hermann_solver.evaluation.weights import WEIGHTS_TEXT

if TYPE_CHECKING:
    from dealkit.batch.batch import AnyBatch


@click.command()
@deals_argument
@batch_command(SolveOptions)
def solve(options: SolveOptions) -> "AnyBatch":
    """Settle deals with every card known: those named, or else the first 200."""
    from hermann_solver.batches.builders import solve_batch

    return solve_batch(options)


@click.command()
@deals_argument
@batch_command(SimulateOptions)
def simulate(options: SimulateOptions) -> "AnyBatch":
    """Play deals without seeing hidden cards: those named, or else the first 200."""
    from hermann_solver.batches.builders import simulate_batch

    return simulate_batch(options)


@click.command()
@names_argument
@batch_command(CompareOptions)
def compare(options: CompareOptions) -> "AnyBatch":
    """Run solvers, or players, on the same deals, and test their differences.

    A NAME is what `solve --solver` or `simulate --player` takes.
    """
    from hermann_solver.batches.builders import compare_batch

    return compare_batch(options)


@click.command()
def weights() -> None:
    """Print the hand-made evaluation's weights, to edit and use as best-first:FILE.toml."""
    click.echo(WEIGHTS_TEXT, nl=False)


@click.command()
def bench() -> None:
    """Search a few fixed deals. The count of positions changes only if a search does."""
    from hermann_solver.solving.bench import run_bench

    rows = (
        (name, f"{positions:,}", f"{positions / seconds:,.0f}")
        for name, (positions, seconds) in run_bench().items()
    )
    click.echo(format_table(["Solver", "Positions", "A second"], rows))


@report_command
def report(files: Sequence[Path]) -> str:
    """Make a page of charts from stores, or from the --out of solve, simulate and compare."""
    from hermann_solver.pages import report
    from hermann_solver.summaries import saved_runs

    return report.report(saved_runs.Runs(files))
