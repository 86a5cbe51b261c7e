"""Work on several threads, and stopping it."""

import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from threading import Event, local
from typing import TypeVar

from dealkit.system.control_groups import cores_by_quota

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 1024
# Enough to keep the threads busy behind one slow chunk, and few enough to keep memory flat.
CHUNKS_AHEAD_PER_THREAD = 32
SECONDS_BETWEEN_POLLS = 0.05


class Stop(Event):
    """An event that kernels can poll too, as `flag[0]`."""

    def __init__(self) -> None:
        import numpy as np  # late, to keep help quick

        super().__init__()
        self.flag = np.zeros(1, np.int8)

    def set(self) -> None:
        self.flag[0] = 1
        super().set()


class StoppedError(Exception):
    """The work was cut short, and what it has so far is no result."""


def chunk_size(deals: int, largest: int, threads: int) -> int:
    return max(1, min(largest, deals // (CHUNKS_AHEAD_PER_THREAD * threads)))


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *cores_by_quota()])


def map_chunks(
    work: Callable[[Sequence[Item], Stop], Result],
    items: Sequence[Item],
    largest_chunk: int,
    threads: int,
) -> Generator[tuple[int, Result], None, None]:
    """Each chunk's number of items and its result, in order.

    `work` may give up at the stop, which comes when nobody waits for its result any more.
    """
    size = chunk_size(len(items), largest_chunk, threads)
    at_once = size * CHUNKS_AHEAD_PER_THREAD * threads
    stop = Stop()
    pool = ThreadPoolExecutor(threads)
    try:
        for first in range(0, len(items), at_once):
            part = items[first : first + at_once]
            chunks = (part[start : start + size] for start in range(0, len(part), size))
            yield from pool.map(lambda chunk: (len(chunk), work(chunk, stop)), chunks)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def one_for_each_thread(make: Callable[[], Result]) -> Callable[[], Result]:
    """Like `functools.cache`, but each thread makes its own."""
    of_threads = local()

    @wraps(make)
    def own() -> Result:
        if not hasattr(of_threads, "made"):
            of_threads.made = make()
        made: Result = of_threads.made
        return made

    return own
