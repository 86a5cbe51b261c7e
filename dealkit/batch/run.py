"""Running a batch, for a command or a Python function: from the checks to the finished files."""

import os
import shutil
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack
from datetime import datetime
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import pandas as pd

from dealkit.batch import precision
from dealkit.batch.export import Outputs
from dealkit.batch.job import Chunk, Deal, Job, SomeTask, Summary
from dealkit.batch.loop import run_job
from dealkit.batch.options import Options
from dealkit.batch.store import Store, open_store
from dealkit.batch.workers import Workers, start_threads
from dealkit.bots.sources import has_unversioned_bot
from dealkit.deals import deal_range, describe_deals
from dealkit.errors import InputError
from dealkit.files.drafts import folders_for_rescue, is_special, refuse_to_overwrite
from dealkit.system.notes import note
from dealkit.system.streams import output_diverted

SECONDS_WORTH_RESCUING = 10
_HOW_TO_OPT_IN = (
    "This bot plays every deal again, whatever a store has. To reuse its games, give it an"
    ' attribute such as version = "1", and no attribute that cannot be pickled.'
)


class Outcome(NamedTuple):
    total: Chunk  # with the rows, if they were kept
    summary: Summary
    deal_numbers: str
    is_interrupted: bool
    message: str  # how to go on after an interrupt, or why the precision was missed
    failure: InputError | None  # to write a file. The figures are good all the same.


def run_batch(
    job: Job[Deal, SomeTask],
    deals: Sequence[int | Deal],
    options: Options,
    reads: Iterable[Path | None] = (),
    *,
    keeps_rows: bool = False,
    lists_rows: bool = False,
) -> Outcome:
    """`reads` are the files behind the run that the job does not know of, such as a tariff.

    The outcome has the rows if it `keeps_rows`, and its summary shows them if it `lists_rows`.
    """
    # 1. Refuse whatever would cost a file, before any work is done.
    written = {options.spelled(n): getattr(options, n) for n in ("store", "out", "summary")}
    refuse_to_overwrite(written, options.deals_from, *reads, *job.files)
    if options.store and has_unversioned_bot(job.choices):
        note(_HOW_TO_OPT_IN)
    with ExitStack() as stack:
        outputs = Outputs(stack, options, job.written_settings, deals, keeps_rows or lists_rows)
        store = stack.enter_context(open_store(options.store, _room_to_spare(options.out)))
        began = monotonic()
        try:
            # 2. Do the work. What a bot prints must not end up among the results.
            with output_diverted(), _start_workers(job, deals, options) as workers:
                if options.precision:
                    count = precision.deals_for(options.precision, job, workers)
                    note(f"A precision of {options.precision:g} takes {count:,} deals.")
                    deals = deal_range(options.first or 1, count)
                total, is_interrupted = run_job(job, deals, workers, store, outputs.append)
        except (InputError, MemoryError):
            if monotonic() - began > SECONDS_WORTH_RESCUING and not options.store:
                note(_keep_the_work(job, store, options))
            raise
        # 3. Finish the files. A run that has ended early keeps its work in a store.
        rows = pd.concat(outputs.kept, ignore_index=True) if outputs.kept else None
        summary = job.summarise(total._replace(rows=rows if lists_rows else None))
        numbers = describe_deals(deals) + " (interrupted)" * is_interrupted
        message, failure = _keep_the_work(job, store, options) if is_interrupted else "", None
        try:
            paths = outputs.finish(summary.tidy, numbers, not is_interrupted)
        except InputError as error:
            paths, failure = [], error
            if not is_interrupted and monotonic() - began > SECONDS_WORTH_RESCUING:
                message = _keep_the_work(job, store, options)
    if is_interrupted:
        message += "".join(f" Wrote {path}." for path in paths)
    elif options.precision and not failure:
        message = precision.shortfall(options.precision, summary)
    return Outcome(total._replace(rows=rows), summary, numbers, is_interrupted, message, failure)


def _room_to_spare(out: Path | None) -> int | None:
    """For a temporary store, which may share its disk with the rows."""
    return shutil.disk_usage(out.parent).free // 4 if out and not is_special(out) else None


def _start_workers(
    job: Job[Deal, SomeTask], deals: Sequence[object], options: Options
) -> AbstractContextManager[Workers[SomeTask]]:
    threads = options.jobs if options.precision else min(options.jobs, len(deals))
    if not options.scheduler:
        return start_threads(job, threads)
    try:
        from dealkit.batch.cluster import join_cluster
    except ModuleNotFoundError:
        raise InputError("--scheduler needs Dask: install this with its extra, dask") from None
    return join_cluster(job, options.scheduler, threads)


def _keep_the_work(job: Job[Deal, SomeTask], store: Store, options: Options) -> str:
    """Copy a temporary store into a file, and say how to go on."""
    path, advice = options.store, "Run the same command to go on."
    if not path:
        if store.has_overflowed:
            return "There was no room to keep the finished deals."
        if not store.has_work():
            return "No deal was finished."
        if not (path := _copied(store, job.command, options.out)):
            return "There is nowhere to keep the finished deals."
        advice = f"To go on, add {options.spelled('store', path)} to the same command."
    advice = _HOW_TO_OPT_IN if has_unversioned_bot(job.choices) else advice
    return f"The finished deals are in {path}. {advice}"


def _copied(store: Store, command: str, out: Path | None) -> Path | None:
    name = f"{command.replace(' ', '-')}-{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}.db"
    folders = [out.parent] if out and not is_special(out) else []
    for path in (folder / name for folder in folders + folders_for_rescue()):
        if path.exists():  # of another call in the same second
            continue
        try:
            store.copy_to(path)
        except sqlite3.Error:
            if path.exists():
                path.unlink()
        else:
            return path
    return None
