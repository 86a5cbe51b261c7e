"""The commands that run many deals, and the page that shows their results."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dealkit.cli.batch import batch_command, deals_argument, names_argument
from dealkit.cli.help import command
from dealkit.cli.report import report_command
from dealkit.stats.formatting import format_table
from hermann_solver.batches.options import (
    PLAYER_NAMES,
    SOLVER_NAMES,
    CompareOptions,
    SimulateOptions,
    SolveOptions,
)
from hermann_solver.evaluation.weights import WEIGHTS_TEXT
from hermann_solver.solving.guide import GUIDE_TEXT

if TYPE_CHECKING:
    from dealkit.batch.batch import AnyBatch


@command(
    "hermann solve 7 --moves",
    "hermann solve --deals 1000 --rule pile=runs --out deals.csv",
    "hermann solve --deals 1e4 --vary pile=cards,runs",
)
@deals_argument
@batch_command(SolveOptions)
def solve(options: SolveOptions) -> "AnyBatch":
    """Find out which deals can be won, with every card known.

    A DEAL is a number, a range such as 1-20, or a position file. By default it takes deals 1
    to 200.
    """
    from hermann_solver.batches.builders import solve_batch

    return solve_batch(options)


@command(
    "hermann simulate",
    "hermann simulate --player points --deals 1e4",
    "hermann simulate --player points --deals 1e4 --vary kings=alternate,any",
)
@deals_argument
@batch_command(SimulateOptions)
def simulate(options: SimulateOptions) -> "AnyBatch":
    """See how often a computer player wins, with cards hidden.

    A DEAL is a number, a range such as 1-20, or a position file. By default it takes deals 1
    to 200.
    """
    from hermann_solver.batches.builders import simulate_batch

    return simulate_batch(options)


@command("hermann compare greedy points --deals 1000", "hermann compare narrow dfs --budget 1e5")
@names_argument(SOLVER_NAMES, PLAYER_NAMES)
@batch_command(CompareOptions)
def compare(options: CompareOptions) -> "AnyBatch":
    """Find the better of some players, or solvers, on the same deals.

    Each NAME is a player, or each is a solver, as listed below. By default it takes deals 1 to 200.
    """
    from hermann_solver.batches.builders import compare_batch

    return compare_batch(options)


_WEIGHTS_TEXTS = {"portfolio": GUIDE_TEXT, "narrow": GUIDE_TEXT, "best-first": WEIGHTS_TEXT}


@command("hermann weights --solver portfolio > mine.toml")
@click.option(
    "--solver",
    type=click.Choice(list(_WEIGHTS_TEXTS), case_sensitive=False),
    default="best-first",
    show_default=True,
    help="Whose weights to print.",
)
def weights(solver: str) -> None:
    """Print the weights that guide a solver, for you to edit.

    Use the edited file with `hermann solve --solver NAME:FILE.toml`.
    """
    click.echo(_WEIGHTS_TEXTS[solver], nl=False)


@command("hermann bench")
def bench() -> None:
    """Time the solvers on a few fixed deals.

    The count of positions changes only if a search does.
    """
    from hermann_solver.solving.bench import run_bench

    rows = (
        (name, f"{positions:,}", f"{positions / seconds:,.0f}")
        for name, (positions, seconds) in run_bench().items()
    )
    click.echo(format_table(["Solver", "Positions", "A second"], rows))


def _page(files: Sequence[Path]) -> str:
    """Make a web page of charts from saved results.

    A FILE is what solve, simulate or compare wrote with --out or --store.
    """
    from hermann_solver.pages import report
    from hermann_solver.summaries import saved_runs

    return report.report(saved_runs.read_runs(files))


report = report_command(_page, "hermann report deals.csv --out report.html")
