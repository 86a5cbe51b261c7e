"""The one loop behind every batch: tasks a little ahead, results in order."""

import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from threading import Event
from typing import Any, TypeVar

Deal = TypeVar("Deal")
Task = TypeVar("Task")
Result = TypeVar("Result")

# Enough to keep the threads busy behind one slow chunk, and few enough to keep memory flat.
CHUNKS_AHEAD_PER_THREAD = 32
SECONDS_BETWEEN_POLLS = 0.05
SECONDS_TO_END_A_TASK = 0.3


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


def in_order(
    tasks: Iterator[Task],
    submit: Callable[[Task], Future[Result]],
    window: int | Callable[[], int],
    on_result: Callable[[Result], None],
    interrupt: Event,
    halt: Callable[[], None],
) -> Iterator[tuple[Task, Future[Result]]]:
    """Yield each task with its future. `on_result` hears of each at once, whatever the order.

    The `window` of tasks that are under way may change, as workers come and go.
    After an interrupt the rest follow, done or not, and `on_result` hears no more.
    """
    pending: deque[tuple[Task, Future[Result]]] = deque()
    running: set[Future[Result]] = set()
    while not interrupt.is_set():
        room = (window() if callable(window) else window) - len(pending)
        for task in islice(tasks, max(room, 0)):
            pending.append((task, submit(task)))
            running.add(pending[-1][1])
        if not pending:
            return
        done, running = wait(running, SECONDS_BETWEEN_POLLS, FIRST_COMPLETED)
        for future in done:
            if not future.exception():  # which is raised in its turn
                on_result(future.result())
        while pending and pending[0][1] not in running and not interrupt.is_set():
            yield pending.popleft()
    halt()
    wait(running, SECONDS_TO_END_A_TASK)
    yield from pending


def run_chunks(
    run_chunk: Callable[[Sequence[Deal], Stop], Result],
    deals: Sequence[Deal],
    largest_chunk: int,
    jobs: int,
) -> Generator[tuple[int, Result], None, None]:
    """Yield each chunk's number of deals and its result, for work that is not stored.

    `run_chunk` may give up at the stop, which comes when nobody waits for its result any more.
    """
    size, stop, pool = chunk_size(len(deals), largest_chunk, jobs), Stop(), ThreadPoolExecutor(jobs)
    try:
        for chunk, future in in_order(
            (deals[start : start + size] for start in range(0, len(deals), size)),
            lambda chunk: pool.submit(run_chunk, chunk, stop),
            CHUNKS_AHEAD_PER_THREAD * jobs,
            lambda _: None,
            stop,
            stop.set,
        ):
            yield len(chunk), future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def stop_signals() -> list[signal.Signals]:
    """Ctrl-C, `kill`, and a closed terminal unless `nohup` has us ignore that."""
    hang_up = getattr(signal, "SIGHUP", None)
    if hang_up is None or signal.getsignal(hang_up) == signal.SIG_IGN:
        return [signal.SIGINT, signal.SIGTERM]
    return [signal.SIGINT, signal.SIGTERM, hang_up]


@contextmanager
def handling(signals: Sequence[signal.Signals], handler: Any) -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()  # no other may handle signals
    before = {number: signal.signal(number, handler) for number in signals if is_main}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)
