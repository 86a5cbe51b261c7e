"""Comparing solvers or players, and charting their runs."""

from collections.abc import Sequence
from pathlib import Path

import click

from dealkit.cli.options import BatchOptions, batch_options, rule_option
from dealkit.cli.report import report_command
from hermann_solver.commands.shared import (
    budget_option,
    deals_and_rules,
    effort_option,
    shorten_option,
)
from hermann_solver.players.names import names_a_player, parse_player
from hermann_solver.solving.names import parse_solver


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@budget_option
@shorten_option
@effort_option
@rule_option
@batch_options
def compare(
    options: BatchOptions,
    names: Sequence[str],
    budget: int,
    shorten: bool,
    effort: int,
    variants: Sequence[str],
) -> None:
    """Run solvers, or players, on the same deals, and test their differences.

    A NAME is what `solve --solver` or `simulate --player` takes.
    """
    starts, rules = deals_and_rules(options, (), variants)
    players = [parse_player(name) for name in names if names_a_player(name)]
    solvers = [parse_solver(name) for name in names if not names_a_player(name)]
    options.protect(*(solver.weights_file for solver in solvers), *(p.file for p in players))

    from dealkit.cli.batch import run_batch
    from hermann_solver.jobs.compare import compare_job

    job = compare_job(names, rules, budget, effort, shorten, options.seed, options.moves)
    run_batch(job, starts, options)


@report_command
def report(files: Sequence[Path]) -> str:
    """Make a page of charts from stores, or from the --out of solve, simulate and compare."""
    from hermann_solver.pages import report, runs

    return report.report(runs.Runs(files))
