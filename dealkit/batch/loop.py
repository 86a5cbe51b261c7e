"""The loop behind every batch: tasks go out a little ahead, and results come back in order."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from threading import Event

import pandas as pd

from dealkit.batch.job import Chunk, Deal, Job, SomeTask
from dealkit.batch.store import Store
from dealkit.batch.workers import Workers
from dealkit.system.notes import progress_bar
from dealkit.system.signals import handling, stop_signals
from dealkit.system.threads import CHUNKS_AHEAD_PER_THREAD, SECONDS_BETWEEN_POLLS, Stop, chunk_size

SECONDS_TO_END_A_TASK = 0.3

Attempt = Future[Chunk | None]  # a task that was never begun has no chunk


def run_job(
    job: Job[Deal, SomeTask],
    deals: Sequence[int | Deal],
    workers: Workers[SomeTask],
    store: Store,
    take_rows: Callable[[pd.DataFrame], None],
) -> tuple[Chunk, bool]:
    """The total, and whether the run was interrupted.

    After Ctrl-C, the total has every deal that was begun, so that slow ones are not left out.
    """
    total, interrupt = Chunk(job.empty_tally), Event()
    tasks = job.tasks(deals, chunk_size(len(deals), job.largest_chunk, workers.threads), store)
    with (
        handling(stop_signals(), lambda *_: interrupt.set()),
        progress_bar(len(deals)) as progress,
    ):
        for chunk in _chunks_in_order(job, tasks, workers, store, interrupt, progress.update):
            finished = total.finished + chunk.finished
            unfinished = total.unfinished + chunk.unfinished
            total = Chunk(total.tally + chunk.tally, None, finished, unfinished)
            if chunk.rows is not None:
                take_rows(chunk.rows)
        store.commit()
    return total, total.finished < len(deals)


def _chunks_in_order(
    job: Job[Deal, SomeTask],
    tasks: Iterator[SomeTask],
    workers: Workers[SomeTask],
    store: Store,
    interrupt: Event,
    count_finished: Callable[[int], object],
) -> Iterator[Chunk]:
    pending: deque[tuple[SomeTask, Attempt]] = deque()
    unstored: dict[Attempt, SomeTask] = {}
    while not interrupt.is_set():
        # 1. Keep some tasks ahead of each thread. Workers may have joined or left.
        threads = workers.threads
        room = min(
            job.chunks_ahead * threads - len(pending),
            CHUNKS_AHEAD_PER_THREAD * threads - len(unstored),
        )
        for task in islice(tasks, max(room, 0)):
            attempt = workers.submit(task) if task.needs_work else _done(job.perform(task, Stop()))
            pending.append((task, attempt))
            unstored[attempt] = task
        if not pending:
            return

        # 2. Store each chunk as it ends, whatever the order, and what the others have so far.
        for attempt in wait(unstored, SECONDS_BETWEEN_POLLS, FIRST_COMPLETED).done:
            del unstored[attempt]
            if not attempt.exception() and (chunk := attempt.result()):
                store.add(chunk.to_store)
                count_finished(chunk.finished)
        if store.is_commit_due:
            store.add(record for task in unstored.values() for record in job.take_finished(task))
            store.commit()

        # 3. Hand on those whose turn has come. A task's error is raised in its turn too.
        while pending and pending[0][1] not in unstored and not interrupt.is_set():
            if chunk := pending.popleft()[1].result():
                yield chunk

    workers.halt()
    wait(unstored, SECONDS_TO_END_A_TASK)
    yield from _chunks_begun(job, pending, workers, store)


def _chunks_begun(
    job: Job[Deal, SomeTask],
    pending: Sequence[tuple[SomeTask, Attempt]],
    workers: Workers[SomeTask],
    store: Store,
) -> Iterator[Chunk]:
    """After an interrupt, what counts of the tasks that were under way."""
    is_past_the_end = False
    for task, attempt in pending:
        chunk = job.cut_short(task) if workers.is_running(attempt) else None
        if attempt.done():
            chunk = attempt.result()
        is_past_the_end |= chunk is None
        # Beyond the deals that were begun, the store may have only easy ones, which would bias it.
        if chunk and (task.needs_work or not is_past_the_end):
            store.add(chunk.to_store)
            yield chunk


def _done(chunk: Chunk) -> Attempt:
    attempt: Attempt = Future()
    attempt.set_result(chunk)
    return attempt
