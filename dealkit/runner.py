"""The one loop that runs every batch: chunks of deals, on threads, in order."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event
from typing import TypeVar

import numpy as np

Deal = TypeVar("Deal")
Result = TypeVar("Result")

# Enough to keep the threads busy behind one slow chunk, and few enough to keep memory flat.
CHUNKS_AHEAD_PER_THREAD = 32


class Stop(Event):
    """An event that kernels can poll too, as `flag[0]`."""

    def __init__(self) -> None:
        super().__init__()
        self.flag = np.zeros(1, np.int8)

    def set(self) -> None:
        self.flag[0] = 1
        super().set()


def run_chunks(
    run_chunk: Callable[[Sequence[Deal], Stop], Result],
    deals: Sequence[Deal],
    largest_chunk: int,
    jobs: int,
) -> Generator[tuple[int, Result], None, None]:
    """Yield each chunk's number of deals and its result.

    `run_chunk` is a pure function of its deals. It may give up once the event is set, which
    happens when nobody is waiting for its result any more.
    """
    window = CHUNKS_AHEAD_PER_THREAD * jobs
    size = max(1, min(largest_chunk, len(deals) // window))
    pending: deque[tuple[int, Future[Result]]] = deque()
    stop = Stop()

    def oldest() -> tuple[int, Result]:
        count, future = pending.popleft()
        return count, future.result()

    pool = ThreadPoolExecutor(jobs)
    try:
        for start in range(0, len(deals), size):
            chunk = deals[start : start + size]
            pending.append((len(chunk), pool.submit(run_chunk, chunk, stop)))
            if len(pending) == window:
                yield oldest()
        while pending:
            yield oldest()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
