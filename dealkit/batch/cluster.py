"""The same tasks on Dask."""

import logging
import pickle
import signal
import uuid
import zlib
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from typing import Any

from distributed import Client, KilledWorker, LocalCluster, Worker

from dealkit.app import note
from dealkit.batch.jobs import Chunk, Job, Task
from dealkit.batch.workers import attempt
from dealkit.errors import InputError
from dealkit.memory import HEADROOM, available_memory, format_bytes, threads_that_fit
from dealkit.runner import Stop, handling
from dealkit.sources import digest_of_code_and_data

_SECONDS_TO_CONNECT = 10
_LOOPBACK = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}  # else it opens port 8787


class _Cluster:
    def __init__(self, client: Client, job: Job[Any]) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._run, self._package = uuid.uuid4().hex, type(job).__module__
        self._digest, self._job = _digest(self._package), zlib.compress(pickle.dumps(job))
        if not client.nthreads():
            note("Waiting for a worker.")
            client.wait_for_workers(1)
        self._check_workers(job.memory)

    @property
    def threads(self) -> int:
        return max(sum(self._client.nthreads().values()), 1)

    def submit(self, task: Task[Any]) -> Future[Chunk | None]:
        future: Future[Chunk | None] = self._executor.submit(
            _attempt, self._run, self._package, self._digest, self._job, task
        )
        return future

    def is_running(self, future: Future[Chunk | None]) -> bool:
        """Dask does not tell a task that waits from one that runs, so both count as begun."""
        return not future.done()

    def halt(self) -> None:
        with suppress(OSError):
            self._client.run(_halt, self._run, on_error="ignore")

    def _check_workers(self, memory: int) -> None:
        for worker, found in self._client.run(_describe, self._package, on_error="return").items():
            if isinstance(found, Exception) or found[0] != self._digest:
                raise InputError(f"worker {worker} {_OTHER_VERSION}")
            _, threads, free = found
            if threads * memory + HEADROOM > free:
                raise InputError(
                    f"worker {worker} needs {format_bytes(threads * memory + HEADROOM)} for"
                    f" {threads} threads, and has {format_bytes(free)}: give it fewer threads"
                )


_OTHER_VERSION = "has another version of hermann-solo or its weights, or none: install this one"


@contextmanager
def join_cluster(job: Job[Any], address: str, jobs: int) -> Iterator[_Cluster]:
    try:
        with ExitStack() as stack:
            if address.lower() == "local":
                address = stack.enter_context(_local_cluster(job, jobs)).scheduler_address
            client = stack.enter_context(_connect(address))
            cluster = _Cluster(client, job)
            stack.callback(cluster.halt)
            yield cluster
    except KilledWorker:
        raise InputError("the same deals killed several workers: see their logs") from None
    except CancelledError:
        raise InputError(f"the connection to the scheduler {address} was lost") from None


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no scheduler answers at {address}: {error}") from None


def _local_cluster(job: Job[Any], jobs: int) -> LocalCluster:
    workers = threads_that_fit(jobs, job.memory + 2 * HEADROOM)  # each is a process
    # The workers inherit this, so that Ctrl-C at the terminal does not kill them with their deals.
    with handling([signal.SIGINT], signal.SIG_IGN):
        return LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            memory_limit=0,
            silence_logs=logging.CRITICAL,
            scheduler_kwargs=_LOOPBACK,
            dashboard_address=None,
        )


@lru_cache
def _digest(package: str) -> str:
    return digest_of_code_and_data(package)


# The rest runs on the workers.


def _describe(package: str, dask_worker: Worker) -> tuple[str, int, int]:
    free = min(available_memory(), dask_worker.memory_manager.memory_limit or available_memory())
    return _digest(package), dask_worker.state.nthreads, free


def _attempt(run: str, package: str, digest: str, job: bytes, task: Task[Any]) -> Chunk | None:
    if _digest(package) != digest:  # it joined after the start
        raise InputError(f"a worker {_OTHER_VERSION}")
    return attempt(_unpacked(job), task, _stops.setdefault(run, Stop()))


def _halt(run: str) -> None:
    _stops.setdefault(run, Stop()).set()


_stops: dict[str, Stop] = {}


@lru_cache(maxsize=4)
def _unpacked(job: bytes) -> Any:
    return pickle.loads(zlib.decompress(job))
