"""Running a job to its end, or to Ctrl-C."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache
from threading import Event
from typing import NamedTuple, NoReturn

import pandas as pd
from tqdm import tqdm

from dealkit.batch.job import Chunk, Deal, Job, Task
from dealkit.batch.store import Store
from dealkit.batch.workers import Workers
from dealkit.jit.kernel import on_first_compile
from dealkit.system.threads import Stop, chunk_size, handling, in_order, stop_signals

TakeRows = Callable[[pd.DataFrame], None]


class Outcome(NamedTuple):
    total: Chunk
    is_interrupted: bool


@cache
def announce_compiling() -> None:
    message = "Compiling. This happens once, and takes up to a minute."
    on_first_compile(lambda: tqdm.write(message, file=sys.stderr))


def progress_bar(deals: int) -> "tqdm[NoReturn]":
    return tqdm(total=deals, unit=" deals", leave=False, disable=None)


def run_job(
    job: Job[Deal], deals: Sequence[Deal], workers: Workers, store: Store, take_rows: TakeRows
) -> Outcome:
    """After Ctrl-C, the total has every deal that was begun, so that slow ones are not left out."""
    announce_compiling()
    total, interrupt = job.cut_short(Task(deals[:0])), Event()
    with (
        handling(stop_signals(), lambda *_: interrupt.set()),
        progress_bar(len(deals)) as progress,
    ):
        for chunk in _chunks(job, deals, workers, store, interrupt):
            finished = total.finished + chunk.finished
            unfinished = total.unfinished + chunk.unfinished
            total = Chunk(total.tally + chunk.tally, None, finished, unfinished)
            if chunk.rows is not None:
                take_rows(chunk.rows)
            progress.update(chunk.finished)
    return Outcome(total, total.finished < len(deals))


def _chunks(
    job: Job[Deal], deals: Sequence[Deal], workers: Workers, store: Store, interrupt: Event
) -> Iterator[Chunk]:
    def submit(task: Task[Deal]) -> Future[Chunk | None]:
        if task.needs_work:
            return workers.submit(task)
        future: Future[Chunk | None] = Future()
        future.set_result(job.perform(task, Stop()))
        return future

    def save(chunk: Chunk | None) -> None:
        if chunk and chunk.to_store:
            job.save(chunk, store)
            store.commit_if_due()

    threads = workers.threads
    tasks = job.plan(deals, chunk_size(len(deals), job.largest_chunk, threads), store)
    is_past_the_end = False
    for task, future in in_order(
        tasks, submit, job.chunks_ahead * threads, save, interrupt, workers.halt
    ):
        chunk = job.cut_short(task) if workers.is_running(future) else None
        if future.done():
            chunk = future.result()
        if interrupt.is_set():
            save(chunk)
        is_past_the_end |= chunk is None
        # Beyond the deals that were begun, the store has the easy ones only.
        if chunk and (task.needs_work or not is_past_the_end):
            yield chunk
