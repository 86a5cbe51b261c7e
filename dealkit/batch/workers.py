"""Where tasks are performed: what any workers offer, and the threads of this process."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Generic, Protocol, TypeVar

from dealkit.batch.job import Chunk, Deal, Job, SomeTask, Task
from dealkit.system.memory import threads_that_fit
from dealkit.system.threads import Stop

Submitted = TypeVar("Submitted", bound=Task, contravariant=True)


class Workers(Protocol[Submitted]):
    @property
    def threads(self) -> int:
        """How many there are now: workers may join a cluster, or leave it."""

    def submit(self, task: Submitted) -> Future[Chunk | None]: ...

    def is_running(self, future: Future[Chunk | None]) -> bool: ...

    def halt(self) -> None:
        """Ask the tasks that are running to end, and the others not to begin."""


def attempt(job: Job[Deal, SomeTask], task: SomeTask, stop: Stop) -> Chunk | None:
    """None if the stop came before the task was begun."""
    return None if stop.is_set() else job.perform(task, stop)


class _Threads(Generic[Deal, SomeTask]):
    def __init__(self, job: Job[Deal, SomeTask], threads: int) -> None:
        self.threads, self._job, self._stop = threads, job, Stop()
        self.pool = ThreadPoolExecutor(threads)

    def submit(self, task: SomeTask) -> Future[Chunk | None]:
        return self.pool.submit(attempt, self._job, task, self._stop)

    def is_running(self, future: Future[Chunk | None]) -> bool:
        return future.running()

    def halt(self) -> None:
        self._stop.set()


@contextmanager
def start_threads(job: Job[Deal, SomeTask], threads: int) -> Iterator[Workers[SomeTask]]:
    workers = _Threads(job, threads_that_fit(threads, job.memory))
    try:
        yield workers
    finally:
        workers.halt()
        workers.pool.shutdown(wait=False)
