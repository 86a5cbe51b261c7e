"""The commands that play many deals, and the page that shows their results."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dealkit.cli.batch import batch_command, names_argument
from dealkit.cli.report import report_command
from solo_sim.batches.options import CompareOptions, SimulateOptions

if TYPE_CHECKING:
    from dealkit.batch.batch import AnyBatch


@click.command()
@batch_command(SimulateOptions)
def simulate(options: SimulateOptions) -> "AnyBatch":
    """Play deals, and tabulate games and payouts.

    By default it plays a million deals, or 2,000 with an expert or a player in Python.
    """
    from solo_sim.batches.builders import simulate_batch

    return simulate_batch(options)


@click.command()
@names_argument
@batch_command(CompareOptions)
def compare(options: CompareOptions) -> "AnyBatch":
    """Put each player in every seat of the same deals, and compare their pay.

    A NAME is what `simulate --players` takes. By default it plays a million deals, or 2,000 with an
    expert or a player in Python.
    """
    from solo_sim.batches.builders import compare_batch

    return compare_batch(options)


@report_command
def report(files: Sequence[Path]) -> str:
    """Make a page of charts from stores, or from the --out of simulate and compare."""
    from solo_sim.pages import report
    from solo_sim.summaries import saved_runs

    return report.report(saved_runs.read_runs(files))
