"""Choosing between threads and a cluster."""

from contextlib import AbstractContextManager

from dealkit.batch.job import Deal, Job, SomeTask
from dealkit.batch.workers import Workers, start_threads
from dealkit.errors import InputError


def start_workers(
    job: Job[Deal, SomeTask], threads: int, scheduler: str | None
) -> AbstractContextManager[Workers[SomeTask]]:
    if not scheduler:
        return start_threads(job, threads)
    try:
        from dealkit.batch.cluster import join_cluster
    except ModuleNotFoundError:
        raise InputError("--scheduler needs Dask: install this with its extra, dask") from None
    return join_cluster(job, scheduler, threads)
