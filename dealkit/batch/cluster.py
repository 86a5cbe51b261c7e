"""The same tasks on Dask."""

import logging
import pickle
import platform
import signal
import sys
import uuid
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from math import inf
from time import monotonic
from types import ModuleType
from typing import NamedTuple

from distributed import Client, KilledWorker, LocalCluster, Worker, get_worker
from distributed.comm import CommClosedError
from distributed.utils import silence_logging_cmgr

from dealkit.batch.job import AnyChunk, AnyJob, Task
from dealkit.batch.packing import CannotTravelError, packed
from dealkit.batch.workers import attempt
from dealkit.errors import InputError
from dealkit.jit.digests import digest_of_everything
from dealkit.system.memory import HEADROOM, available_memory, format_bytes, threads_that_fit
from dealkit.system.notes import note
from dealkit.system.signals import handling
from dealkit.system.threads import Stop

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_COUNTS = 1
_LOOPBACK = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}  # else it opens port 8787
_OTHER_VERSION = "has another version of hermann-solo or its weights, or none: install this one"


class _Requirements(NamedTuple):
    """A run, and what it asks of a worker."""

    name: str
    modules: Sequence[str]
    digests: Sequence[str]
    memory: int
    python: str


class _Cluster:
    def __init__(self, client: Client, job: AnyJob) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)
        modules = type(job).__module__, job.needs.engine
        self._run = _Requirements(
            uuid.uuid4().hex,
            modules,
            _digests(modules),
            job.needs.memory,
            platform.python_version(),
        )
        self._job = _packed(job)
        self._threads: dict[str, int] = {}
        self._counted = -inf
        self._check_scheduler()
        if not client.nthreads():
            note("Waiting for a worker.")
            client.wait_for_workers(1)
        self._count()

    @property
    def threads(self) -> int:
        if monotonic() - self._counted > _SECONDS_BETWEEN_COUNTS:
            self._count()
        return max(sum(self._threads.values()), 1)

    def submit(self, task: Task) -> Future[AnyChunk | None]:
        future: Future[AnyChunk | None] = self._executor.submit(
            _attempt, self._run, self._job, task
        )
        return future

    def is_running(self, future: Future[AnyChunk | None]) -> bool:
        """Dask does not tell a task that waits from one that runs, so both count as begun."""
        return not future.done()

    def halt(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(_halt, self._run.name, on_error="ignore")

    def _check_scheduler(self) -> None:
        """It unpacks each task, and so needs the code too."""
        with suppress(ImportError, AttributeError):
            if self._client.run_on_scheduler(_digests, self._run.modules) == self._run.digests:
                return
        raise InputError(f"the scheduler {self._client.scheduler.address} {_OTHER_VERSION}")

    def _count(self) -> None:
        self._threads = self._client.nthreads()
        self._counted = monotonic()

    def check_workers(self) -> None:
        for worker, versions in self._client.get_versions()["workers"].items():
            _check_python(worker, versions["packages"]["python"], self._run)
        for worker, error in self._client.run(_check, self._run, on_error="return").items():
            if isinstance(error, InputError):
                raise error
            if error:
                raise InputError(f"worker {worker} {_OTHER_VERSION}")


@contextmanager
def join_cluster(job: AnyJob, address: str, jobs: int) -> Iterator[_Cluster]:
    with ExitStack() as stack:
        if address.lower() == "local":
            stack.enter_context(_without_main_module())
            address = stack.enter_context(_local_cluster(job, jobs)).scheduler_address
        stack.enter_context(silence_logging_cmgr(logging.CRITICAL))  # it logs its tracebacks
        client = stack.enter_context(_connect(address))
        stack.enter_context(_explained(client, address))
        cluster = _Cluster(client, job)
        cluster.check_workers()
        stack.callback(cluster.halt)
        yield cluster


@contextmanager
def _explained(client: Client, address: str) -> Iterator[None]:
    try:
        yield
    except KilledWorker:
        raise InputError("the same deals killed several workers: see their logs") from None
    except Exception as error:
        # What a client raises without its scheduler depends on the call and the moment.
        if client.status != "running" or isinstance(error, CancelledError | CommClosedError):
            raise InputError(f"the connection to the scheduler {address} was lost") from None
        raise


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no scheduler answers at {address}: {error}") from None


@contextmanager
def _without_main_module() -> Iterator[None]:
    """Else each new process would run the user's script again, and start a cluster of its own."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _local_cluster(job: AnyJob, jobs: int) -> LocalCluster:
    workers = threads_that_fit(jobs, job.needs.memory + 2 * HEADROOM)  # each is a process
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


def _packed(job: AnyJob) -> bytes:
    try:
        return zlib.compress(packed(job))
    except CannotTravelError as error:
        raise InputError(f"a bot cannot be sent to the workers: {error}") from None


def _digests(modules: Sequence[str]) -> list[str]:
    return list(map(digest_of_everything, modules))


def _check_python(worker: str, version: str, run: _Requirements) -> None:
    """A notebook's bot travels as bytecode, which means something else to another Python."""
    if _minor(version) != _minor(run.python):
        raise InputError(
            f"worker {worker} has Python {_minor(version)}, and this run {_minor(run.python)}:"
            " use the same on every machine"
        )


def _minor(version: str) -> str:
    return ".".join(version.split(".")[:2])


# The rest runs on the workers.


def _check(run: _Requirements, dask_worker: Worker) -> None:
    if run.name in _checked:  # the run itself then uses up the memory
        return
    _check_python(dask_worker.address, platform.python_version(), run)
    if _digests(run.modules) != run.digests:
        raise InputError(f"worker {dask_worker.address} {_OTHER_VERSION}")
    threads = dask_worker.state.nthreads
    needed = threads * run.memory + HEADROOM
    free = min(available_memory(), dask_worker.memory_manager.memory_limit or available_memory())
    if needed > free:
        raise InputError(
            f"worker {dask_worker.address} needs {format_bytes(needed)} for {threads} threads,"
            f" and has {format_bytes(free)}: give it fewer threads"
        )
    _checked.add(run.name)


def _attempt(run: _Requirements, job: bytes, task: Task) -> AnyChunk | None:
    _check(run, get_worker())  # it may have joined after the start
    return attempt(_unpacked(job), task, _stops.setdefault(run.name, Stop()))


def _halt(run: str) -> None:
    _stops.setdefault(run, Stop()).set()


_checked: set[str] = set()
_stops: dict[str, Stop] = {}


@lru_cache(maxsize=4)
def _unpacked(job: bytes) -> AnyJob:
    unpacked: AnyJob = pickle.loads(zlib.decompress(job))
    return unpacked
