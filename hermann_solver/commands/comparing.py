"""Comparing solvers or players, and charting their runs."""

from collections.abc import Sequence
from pathlib import Path

import click

from dealkit.cli.options import BatchOptions, batch_options, rule_option
from dealkit.cli.report import report_command
from hermann_solver.commands.shared import (
    budget_option,
    effort_option,
    shorten_option,
)
from hermann_solver.jobs.deals import deals_and_rules
from hermann_solver.plain.starts import files_of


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

    from dealkit.cli.batch import run_and_print
    from hermann_solver.jobs.compare import compare_job

    job = compare_job(names, rules, budget, effort, shorten, options.seed, options.moves)
    run_and_print(job, starts, options, files_of(starts))


@report_command
def report(files: Sequence[Path]) -> str:
    """Make a page of charts from stores, or from the --out of solve, simulate and compare."""
    from hermann_solver.pages import report, runs

    return report.report(runs.Runs(files))
