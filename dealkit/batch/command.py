"""What every batch command does with its job: run it, export, and print."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from time import monotonic
from typing import Any

import click
import pandas as pd

from dealkit import __version__
from dealkit.app import echo_json, note
from dealkit.batch import precision
from dealkit.batch.export import CsvFile, format_setting
from dealkit.batch.jobs import Job, Summary
from dealkit.batch.rescue import how_to_go_on
from dealkit.batch.running import Outcome, run_job
from dealkit.batch.store import open_store
from dealkit.batch.workers import start_workers
from dealkit.deals import deal_range, describe_deals
from dealkit.drafts import Draft
from dealkit.errors import InputError, InterruptedRunError
from dealkit.options import BatchOptions

SECONDS_WORTH_RESCUING = 10


def run_batch(
    job: Job[Any], deals: Sequence[Any], options: BatchOptions, listed: bool = False
) -> None:
    """A `listed` run is small, and its summary shows its rows."""
    began = monotonic()
    with ExitStack() as stack:
        # Both are opened first, so that a bad path costs no work.
        drafts = [
            path and stack.enter_context(Draft(path)) for path in (options.out, options.summary)
        ]
        store = stack.enter_context(open_store(options.store))
        threads = options.jobs if options.precision else min(options.jobs, len(deals))
        workers = stack.enter_context(start_workers(job, threads, options.scheduler))
        settings = {**job.settings, "version": __version__}
        rows_file = drafts[0] and CsvFile(drafts[0], settings, options.csv_dialect)
        kept: list[pd.DataFrame] = []

        def take_rows(rows: pd.DataFrame) -> None:
            if rows_file:
                rows_file.append(rows)
            if listed:
                kept.append(rows)

        try:
            with redirect_stdout(sys.stderr):  # a user's own player may print
                if options.precision:
                    count = precision.deals_for(options.precision, job, workers)
                    note(f"--precision {options.precision:g} takes {count:,} deals.")
                    deals = deal_range(options.first or 1, count)
                outcome = run_job(job, deals, workers, store, take_rows)
            summary = job.summarise(outcome.total._replace(rows=pd.concat(kept) if kept else None))
            numbers = describe_deals(deals) + " (interrupted)" * outcome.is_interrupted
            try:
                if drafts[1]:
                    cited = {"deal_numbers": numbers, **settings}
                    CsvFile(drafts[1], cited, options.csv_dialect).append(summary.tidy)
                paths = [draft.finish(not outcome.is_interrupted) for draft in drafts if draft]
            finally:
                _print(summary, outcome, numbers, settings, options)
        except (InputError, MemoryError):
            if monotonic() - began > SECONDS_WORTH_RESCUING and not options.store:
                note(how_to_go_on(job.command, store, options))
            raise
        if outcome.is_interrupted:
            written = "".join(f" Wrote {path}." for path in paths)
            raise InterruptedRunError(how_to_go_on(job.command, store, options) + written)
    if options.precision and (message := precision.shortfall(options.precision, summary)):
        note(message)


def _print(
    summary: Summary,
    outcome: Outcome,
    numbers: str,
    settings: dict[str, Any],
    options: BatchOptions,
) -> None:
    total = outcome.total
    if options.as_json:
        cut = (
            {"interrupted": True, "unfinished": total.unfinished} if outcome.is_interrupted else {}
        )
        echo_json({**summary.json, "deal_numbers": numbers, **cut}, settings)
        return
    click.echo(summary.text + "\n")
    if outcome.is_interrupted:
        click.echo(
            f"Interrupted: {total.finished:,} deals were finished, and {total.unfinished:,} more"
            " were begun and are unknown.\n"
        )
    if options.deals_from:
        click.echo("The intervals speak of all deals only if these were not picked by result.\n")
    for name, value in {"deals": numbers, **settings}.items():
        click.echo(f"{name}: {format_setting(value)}")
