"""Where tasks are performed."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol

from dealkit.batch.job import Chunk, Job, Task
from dealkit.errors import InputError
from dealkit.system.memory import threads_that_fit
from dealkit.system.threads import Stop


class Workers(Protocol):
    @property
    def threads(self) -> int:
        """How many there are now: workers may join a cluster, or leave it."""

    def submit(self, task: Task[Any]) -> Future[Chunk | None]: ...

    def is_running(self, future: Future[Chunk | None]) -> bool: ...

    def halt(self) -> None:
        """Ask the tasks that are running to end, and the others not to begin."""


def attempt(job: Job[Any], task: Task[Any], stop: Stop) -> Chunk | None:
    """A task that was not begun has no result."""
    return None if stop.is_set() else job.perform(task, stop)


class _Threads:
    def __init__(self, job: Job[Any], threads: int) -> None:
        self.threads, self._job, self._stop = threads, job, Stop()
        self.pool = ThreadPoolExecutor(threads)

    def submit(self, task: Task[Any]) -> Future[Chunk | None]:
        return self.pool.submit(attempt, self._job, task, self._stop)

    def is_running(self, future: Future[Chunk | None]) -> bool:
        return future.running()

    def halt(self) -> None:
        self._stop.set()


@contextmanager
def start_workers(job: Job[Any], jobs: int, scheduler: str | None) -> Iterator[Workers]:
    if scheduler:
        try:
            from dealkit.batch.cluster import join_cluster
        except ModuleNotFoundError:
            raise InputError("--scheduler needs Dask: install this with its extra, dask") from None
        with join_cluster(job, scheduler, jobs) as cluster:
            yield cluster
        return
    workers = _Threads(job, threads_that_fit(jobs, job.memory))
    try:
        yield workers
    finally:
        workers.halt()
        workers.pool.shutdown(wait=False)
