"""What every batch command does with its job: run it, export, and print."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout

import click
import pandas as pd

from dealkit.batch import precision
from dealkit.batch.export import format_setting
from dealkit.batch.job import Deal, Job, SomeTask, Summary
from dealkit.batch.loop import Outcome, run_job
from dealkit.batch.outputs import Outputs
from dealkit.batch.starting import start_workers
from dealkit.batch.store import Store, open_store
from dealkit.cli.options import BatchOptions
from dealkit.cli.program import echo_json
from dealkit.cli.rescue import how_to_go_on, rescuing
from dealkit.deals import deal_range, describe_deals
from dealkit.errors import InterruptedRunError
from dealkit.system.notes import note

LONGEST_LISTED_RANGE = 1000


def run_batch(
    job: Job[Deal, SomeTask],
    deals: Sequence[int | Deal],
    options: BatchOptions,
    listed: bool = False,
) -> None:
    """The summary of a `listed` run shows its rows, unless they are a long range."""
    listed &= not isinstance(deals, range) or len(deals) <= LONGEST_LISTED_RANGE
    job = job.for_deals(deals)
    with ExitStack() as stack:
        files = options.out, options.summary, options.csv_dialect
        outputs = Outputs(stack, *files, job.written_settings, deals)
        store = stack.enter_context(open_store(options.store))
        stack.enter_context(rescuing(job.command, store, options))
        outcome, numbers = _run(job, deals, options, store, outputs, listed)
        is_whole = not outcome.is_interrupted
        advice = "" if is_whole else how_to_go_on(job.command, store, options)
        summary = job.summarise(outcome.total)
        try:
            paths = outputs.finish(summary.tidy, numbers, is_whole)
        finally:
            _print(summary, outcome, numbers, job, options)
    if not is_whole:
        raise InterruptedRunError(advice + "".join(f" Wrote {path}." for path in paths))
    if options.precision and (message := precision.shortfall(options.precision, summary)):
        note(message)
    if options.seed and not job.uses_seed:
        note(
            "--seed changes neither the deals nor which of them are won: this is no new sample."
            " For other deals, give --first."
        )


def _run(
    job: Job[Deal, SomeTask],
    deals: Sequence[int | Deal],
    options: BatchOptions,
    store: Store,
    outputs: Outputs,
    listed: bool,
) -> tuple[Outcome, str]:
    """The outcome, and its deals in words."""
    kept: list[pd.DataFrame] = []

    def take_rows(rows: pd.DataFrame) -> None:
        outputs.append(rows)
        if listed:
            kept.append(rows)

    threads = options.jobs if options.precision else min(options.jobs, len(deals))
    # What a user's own player prints must not end up among the results.
    with start_workers(job, threads, options.scheduler) as workers, redirect_stdout(sys.stderr):
        if options.precision:
            count = precision.deals_for(options.precision, job, workers)
            note(f"--precision {options.precision:g} takes {count:,} deals.")
            deals = deal_range(options.first or 1, count)
        total, is_interrupted = run_job(job, deals, workers, store, take_rows)
    total = total._replace(rows=pd.concat(kept) if kept else None)
    return Outcome(total, is_interrupted), describe_deals(deals) + " (interrupted)" * is_interrupted


def _print(
    summary: Summary,
    outcome: Outcome,
    numbers: str,
    job: Job[Deal, SomeTask],
    options: BatchOptions,
) -> None:
    total = outcome.total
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
