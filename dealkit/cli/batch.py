"""What every batch command does with its job: run it, and print the outcome."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from dealkit.batch.export import format_setting
from dealkit.batch.job import Deal, Job, SomeTask
from dealkit.batch.run import Outcome, run_batch
from dealkit.cli.options import BatchOptions
from dealkit.cli.program import echo_json
from dealkit.errors import InterruptedRunError
from dealkit.system.notes import note

LONGEST_LISTED_RANGE = 1000


def run_and_print(
    job: Job[Deal, SomeTask],
    deals: Sequence[int | Deal],
    options: BatchOptions,
    reads: Iterable[Path | None] = (),
    listed: bool = False,
) -> None:
    """The summary of a `listed` run shows its rows, unless they are a long range."""
    listed &= not isinstance(deals, range) or len(deals) <= LONGEST_LISTED_RANGE
    job = job.for_deals(deals)
    outcome = run_batch(job, deals, options, reads, lists_rows=listed)
    _print(outcome, job, options)
    if outcome.is_interrupted and not outcome.failure:
        raise InterruptedRunError(outcome.message)
    if outcome.message:
        note(outcome.message)
    if outcome.failure:
        raise outcome.failure
    if options.seed and not job.uses_seed:
        note(
            "--seed does not change the deals, so this is no new sample. For other deals, give"
            " --first."
        )


def _print(outcome: Outcome, job: Job[Deal, SomeTask], options: BatchOptions) -> None:
    total, summary, numbers = outcome.total, outcome.summary, outcome.deal_numbers
    if options.as_json:
        result = summary.json | {"deal_numbers": numbers}
        if outcome.is_interrupted:
            result |= {"interrupted": True, "unfinished": total.unfinished}
        echo_json(result, job.settings)
        return
    click.echo(summary.text + "\n")
    if outcome.is_interrupted:
        click.echo(
            f"Interrupted: {total.finished:,} deals were finished, and {total.unfinished:,} more"
            " were begun and are unknown.\n"
        )
    if job.is_picked and total.finished + total.unfinished > 1:
        click.echo(
            "These deals were picked, so the figures speak of them alone. For a rate of the game,"
            "\nrun consecutive deals with --deals.\n"
        )
    for name, value in {"deals": numbers, **job.written_settings}.items():
        click.echo(f"{name}: {format_setting(value)}")
