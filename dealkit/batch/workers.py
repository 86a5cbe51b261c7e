"""Where tasks are performed: what any workers offer, and the threads of this process."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Protocol

from dealkit.batch.job import AnyChunk, AnyJob, Task
from dealkit.system.memory import threads_that_fit
from dealkit.system.threads import Stop


class Workers(Protocol):
    @property
    def threads(self) -> int:
        """How many there are now: workers may join a cluster, or leave it."""

    def submit(self, task: Task) -> Future[AnyChunk | None]: ...

    def is_running(self, future: Future[AnyChunk | None]) -> bool: ...

    def halt(self) -> None:
        """Ask the tasks that are running to end, and the others not to begin."""


def attempt(job: AnyJob, task: Task, stop: Stop) -> AnyChunk | None:
    """None if the stop came before the task was begun."""
    return None if stop.is_set() else job.perform(task, stop)


class _Threads:
    def __init__(self, job: AnyJob, threads: int) -> None:
        self.threads = threads
        self._job = job
        self._stop = Stop()
        self.pool = ThreadPoolExecutor(threads)

    def submit(self, task: Task) -> Future[AnyChunk | None]:
        return self.pool.submit(attempt, self._job, task, self._stop)

    def is_running(self, future: Future[AnyChunk | None]) -> bool:
        return future.running()

    def halt(self) -> None:
        self._stop.set()


@contextmanager
def start_threads(job: AnyJob, threads: int) -> Iterator[Workers]:
    workers = _Threads(job, threads_that_fit(threads, job.needs.memory))
    try:
        yield workers
    finally:
        workers.halt()
        workers.pool.shutdown(wait=False)
