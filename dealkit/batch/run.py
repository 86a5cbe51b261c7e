"""Running a batch, for a command or a Python function: from the checks to the finished files."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from dealkit.batch import precision, rescue
from dealkit.batch.batch import AnyBatch
from dealkit.batch.loop import run_job
from dealkit.batch.rows import Rows, one_by_one, with_cycles
from dealkit.batch.store import Store, open_store
from dealkit.batch.summary import Summary, Total
from dealkit.batch.workers import Workers, start_threads
from dealkit.bots.sources import has_unversioned_bot
from dealkit.deals import deal_range, describe_deals
from dealkit.errors import InputError
from dealkit.files.drafts import refuse_to_overwrite
from dealkit.spelling import spelled
from dealkit.system.notes import note
from dealkit.system.streams import output_diverted

if TYPE_CHECKING:
    from dealkit.batch.outputs import Outputs

TakeRows = Callable[[Rows], None]


class Outcome(NamedTuple):
    deals: Sequence[Any]
    total: Total[Any]
    summary: Summary
    deal_numbers: str
    is_interrupted: bool
    notes: list[str]  # on the figures
    advice: list[str]  # on the run: how to go on after an interrupt, or why a precision was missed
    failure: InputError | None  # to write a file. The figures are good all the same.


def run_batch(batch: AnyBatch, take_rows: TakeRows | None = None) -> Outcome:
    # 1. Refuse whatever would cost a file, before any work is done.
    options = batch.options
    written = {spelled(name): getattr(options, name) for name in ("store", "out", "summary")}
    refuse_to_overwrite(written, options.deals_from, *batch.reads, *batch.job.needs.files)
    if options.store and has_unversioned_bot(batch.job.settings):
        note(rescue.HOW_TO_REUSE_A_BOTS_GAMES)
    with ExitStack() as stack:
        outputs = _open_outputs(stack, batch)
        store = stack.enter_context(open_store(options.store, rescue.room_to_spare(options.out)))
        began = monotonic()

        # 2. Do the work.
        try:
            deals, total = _work(batch, store, [take_rows, outputs.append if outputs else None])
        except (InputError, MemoryError):
            if monotonic() - began > rescue.SECONDS_WORTH_RESCUING and not options.store:
                note(rescue.keep_the_work(batch, store))
            raise
        summary = batch.summarise(total)
        is_interrupted = total.finished < len(deals)
        deal_numbers = describe_deals(deals)

        # 3. Finish the files. A run that has ended early keeps its work in a store.
        advice = []
        if is_interrupted:
            deal_numbers += " (interrupted)"
            advice.append(f"Interrupted. {rescue.keep_the_work(batch, store)}")
        paths: list[Path] = []
        failure = None
        try:
            if outputs:
                paths = outputs.finish(summary.table(), deal_numbers, not is_interrupted)
        except InputError as error:
            failure = error
            if not is_interrupted and monotonic() - began > rescue.SECONDS_WORTH_RESCUING:
                advice.append(rescue.keep_the_work(batch, store))

    if is_interrupted:
        advice += [f"Wrote {path}." for path in paths]
    else:
        advice += _advice_on_the_sample(batch, summary)
    notes = batch.notes(summary)
    return Outcome(deals, total, summary, deal_numbers, is_interrupted, notes, advice, failure)


def _open_outputs(stack: ExitStack, batch: AnyBatch) -> "Outputs | None":
    if not (batch.options.out or batch.options.summary):
        return None
    from dealkit.batch.outputs import Outputs  # late, since it loads pandas

    return Outputs(stack, batch)


def _work(
    batch: AnyBatch, store: Store, takers: Sequence[TakeRows | None]
) -> tuple[Sequence[Any], Total[Any]]:
    """The deals, which a precision fixes only now, and their total."""
    listed_rows: list[dict[str, Any]] = []

    def take_rows(rows: Rows) -> None:
        for take in filter(None, takers):
            take(with_cycles(rows, batch.own_settings))
        if batch.lists_rows:
            listed_rows.extend(one_by_one(rows))

    deals, half_width = batch.deals, batch.options.precision
    # What a bot prints must not end up among the results.
    with output_diverted(), _start_workers(batch) as workers:
        if half_width:
            count = precision.deals_for(half_width, batch, workers)
            note(f"A precision of {half_width:g} takes {count:,} deals.")
            deals = deal_range(batch.options.first or 1, count)
        total = run_job(batch.job, deals, workers, store, take_rows)
    return deals, total._replace(listed_rows=listed_rows or None)


def _start_workers(batch: AnyBatch) -> AbstractContextManager[Workers]:
    options = batch.options
    threads = options.threads if options.precision else min(options.threads, len(batch.deals))
    if not options.scheduler and batch.job.needs.has_bots and threads > 1:
        from dealkit.batch.processes import start_processes  # late, to keep the start quick

        return start_processes(batch.job, threads)
    if not options.scheduler:
        return start_threads(batch.job, threads)
    try:
        from dealkit.batch.cluster import join_cluster
    except ModuleNotFoundError:
        message = f"{spelled('scheduler')} needs Dask: install this with its extra, dask"
        raise InputError(message) from None
    return join_cluster(batch.job, options.scheduler, threads)


def _advice_on_the_sample(batch: AnyBatch, summary: Summary) -> list[str]:
    advice = []
    if batch.options.precision:
        advice += precision.shortfall(batch.options.precision, summary.headline())
    if batch.options.seed and not batch.uses_seed:
        advice.append(
            f"{spelled('seed')} does not change the deals, so this is no new sample."
            f" For other deals, give {spelled('first')}."
        )
    return advice
