"""Workers for bots, which threads cannot run side by side.

One bot plays in this process from the start. The other processes join as they get ready, so a short
run never waits for them, and a bot that cannot travel simply plays on here.
"""

import os
import pickle
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.synchronize import Event
from queue import SimpleQueue
from threading import Lock, Thread, local
from time import sleep
from typing import Any

import psutil

from dealkit.batch.job import AnyChunk, AnyJob, Task
from dealkit.batch.packing import CannotTravelError, packed
from dealkit.batch.workers import Workers, attempt
from dealkit.errors import InputError
from dealkit.system.compiling import compile_silently
from dealkit.system.memory import HEADROOM, threads_that_fit
from dealkit.system.signals import stop_signals
from dealkit.system.streams import output_diverted
from dealkit.system.threads import SECONDS_BETWEEN_POLLS, Stop

SECONDS_ALONE = 0.1  # a run that ends sooner starts no process

Performer = Callable[[Task], AnyChunk | None]


class _Processes:
    """Each process has a thread of the pool, which takes no task until that process is ready."""

    def __init__(self, job: AnyJob, count: int) -> None:
        self.threads = count
        self._stop = Stop()
        self._ready = SimpleQueue[Performer]()
        self._of_threads = local()
        self._pool = ThreadPoolExecutor(count, initializer=self._wait_for_a_process)
        self._changing = Lock()
        self._executors: list[Any] = []
        self._stop_for_all: Event | None = None
        # Packed before the bot has played, so that every process starts from the same.
        with suppress(CannotTravelError):
            _start(self._recruit, packed(job))
        self._ready.put(partial(attempt, job, stop=self._stop))

    def submit(self, task: Task) -> Future[AnyChunk | None]:
        return self._pool.submit(self._perform, task)

    def is_running(self, future: Future[AnyChunk | None]) -> bool:
        return future.running()

    def halt(self) -> None:
        with self._changing:
            self._stop.set()
            if self._stop_for_all:
                self._stop_for_all.set()

    def close(self) -> None:
        self.halt()
        for _ in range(self.threads):  # frees those whose process never came
            self._ready.put(lambda _: None)
        self._pool.shutdown(wait=False)
        while self._executors:
            self._executors.pop().shutdown(kill_workers=True)
        self._stop_for_all = None  # which frees its semaphores

    def _wait_for_a_process(self) -> None:
        self._of_threads.perform = self._ready.get()

    def _perform(self, task: Task) -> AnyChunk | None:
        perform: Performer = self._of_threads.perform
        return None if self._stop.is_set() else perform(task)

    def _recruit(self, job: bytes) -> None:
        if self._stop.wait(SECONDS_ALONE):
            return
        from loky import ProcessPoolExecutor  # late, since a short run does without
        from loky.backend import get_context

        with self._changing, suppress(OSError):  # where no process can start, this one plays on
            if self._stop.is_set():
                return
            self._stop_for_all = get_context().Event()
            for _ in range(self.threads - 1):
                arguments = os.getpid(), self._stop_for_all
                executor = ProcessPoolExecutor(1, initializer=_set_up, initargs=arguments)
                self._executors.append(executor)
                executor.submit(_load, job).add_done_callback(partial(self._welcome, executor))

    def _welcome(self, executor: Any, loading: Future[None]) -> None:
        if not loading.cancelled() and not loading.exception():
            self._ready.put(partial(_attempt_in, executor))


@contextmanager
def start_processes(job: AnyJob, count: int) -> Iterator[Workers]:
    workers = _Processes(job, threads_that_fit(count, job.needs.memory + HEADROOM))
    try:
        yield workers
    finally:
        workers.close()


def _start(work: Callable[..., None], *arguments: object) -> None:
    Thread(target=work, args=arguments, daemon=True).start()


def _attempt_in(executor: Any, task: Task) -> AnyChunk | None:
    try:
        chunk: AnyChunk | None = executor.submit(_attempt_here, task).result()
    except BrokenExecutor:
        raise InputError("a bot's process was killed, or has crashed") from None
    return chunk


# The rest runs in the other processes.

_job: AnyJob
_stop = Stop()


def _set_up(parent: int, stop_for_all: Event) -> None:
    for number in stop_signals():  # the terminal sends them to all, and the parent acts on them
        signal.signal(number, signal.SIG_IGN)
    compile_silently()
    _start(_watch, parent, stop_for_all)


def _watch(parent: int, stop_for_all: Event) -> None:
    """Pass on the stop, and do not outlive a parent that was killed."""
    while _is_alive(parent):
        if stop_for_all.is_set():
            _stop.set()
        sleep(SECONDS_BETWEEN_POLLS)
    os._exit(1)


def _is_alive(process: int) -> bool:
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(process).status() != psutil.STATUS_ZOMBIE
    return False


def _load(job: bytes) -> None:
    global _job
    with output_diverted():
        _job = pickle.loads(job)


def _attempt_here(task: Task) -> AnyChunk | None:
    with output_diverted():
        return attempt(_job, task, _stop)
