"""The loop behind every batch: tasks go out a little ahead, and results come back in order."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from threading import Event
from typing import Any

from dealkit.batch.job import AnyChunk, AnyJob, Job, Tally, Task, added
from dealkit.batch.rows import Rows
from dealkit.batch.store import Store
from dealkit.batch.summary import Total
from dealkit.batch.workers import Workers
from dealkit.system.notes import progress_bar
from dealkit.system.signals import handling, stop_signals
from dealkit.system.threads import CHUNKS_AHEAD_PER_THREAD, SECONDS_BETWEEN_POLLS, Stop, chunk_size

SECONDS_TO_END_A_TASK = 0.3

Attempt = Future[AnyChunk | None]  # a task that was never begun has no chunk


def run_job(
    job: Job[Any, Tally],
    deals: Sequence[Any],
    workers: Workers,
    store: Store,
    take_rows: Callable[[Rows], None],
) -> Total[Tally]:
    """After Ctrl-C, the total has every deal that was begun, so that slow ones are not left out."""
    total = Total(job.empty_tally())
    interrupt = Event()
    size = chunk_size(len(deals), job.needs.largest_chunk, workers.threads)
    tasks = job.tasks(deals, max(size, job.needs.smallest_chunk), store)
    with (
        handling(stop_signals(), lambda *_: interrupt.set()),
        progress_bar(len(deals)) as progress,
    ):
        for chunk in _chunks_in_order(job, tasks, workers, store, interrupt, progress.update):
            total = Total(
                added(total.tally, chunk.tally),
                total.finished + chunk.finished,
                total.unfinished + chunk.unfinished,
            )
            if chunk.rows is not None:
                take_rows(chunk.rows)
        store.commit()
    return total


def _chunks_in_order(
    job: AnyJob,
    tasks: Iterator[Task],
    workers: Workers,
    store: Store,
    interrupt: Event,
    count_finished: Callable[[int], object],
) -> Iterator[AnyChunk]:
    pending: deque[tuple[Task, Attempt]] = deque()
    unstored: dict[Attempt, Task] = {}
    while not interrupt.is_set():
        # 1. Keep some tasks ahead of each thread. Workers may have joined or left.
        threads = workers.threads
        room = min(
            job.needs.chunks_ahead * threads - len(pending),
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
    job: AnyJob,
    pending: Sequence[tuple[Task, Attempt]],
    workers: Workers,
    store: Store,
) -> Iterator[AnyChunk]:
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


def _done(chunk: AnyChunk) -> Attempt:
    attempt: Attempt = Future()
    attempt.set_result(chunk)
    return attempt
