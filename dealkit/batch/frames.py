"""A job's result as DataFrames, for notebooks."""

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import pandas as pd

from dealkit import __version__
from dealkit.batch.jobs import Job
from dealkit.batch.running import run_job
from dealkit.batch.store import open_store
from dealkit.batch.workers import start_workers
from dealkit.deals import LAST_DEAL, in_deal_order, parse_count
from dealkit.options import usable_cores

File = str | PathLike[str]
Deals = float | Iterable[int]  # a count from deal 1, or the numbers


class Execution(TypedDict, total=False):
    """The options that change no result."""

    jobs: int
    store: File
    scheduler: str


class Results(NamedTuple):
    rows: pd.DataFrame  # what --out writes
    summary: pd.DataFrame  # what --summary writes
    settings: dict[str, Any]
    is_interrupted: bool


def whole(count: float, highest: int) -> int:
    """A count may be written as 1e6."""
    return parse_count(f"{count:.17g}", 1, highest)


def run_for_frames(
    job: Job[Any],
    deals: Deals,
    jobs: int | None = None,
    store: File | None = None,
    scheduler: str | None = None,
) -> Results:
    numbers = in_deal_order(
        deals if isinstance(deals, Iterable) else range(1, whole(deals, LAST_DEAL) + 1)
    )
    parts: list[pd.DataFrame] = []
    with (
        open_store(Path(store) if store else None) as opened,
        start_workers(job, min(jobs or usable_cores(), len(numbers)), scheduler) as workers,
    ):
        total, is_interrupted = run_job(job, numbers, workers, opened, parts.append)
    if is_interrupted:
        warnings.warn(f"interrupted after {total.finished:,} deals", stacklevel=3)
    rows = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    summary = job.summarise(total).tidy.astype(
        {"value": float, "low": float, "high": float, "n": int}
    )
    return Results(rows, summary, {**job.settings, "version": __version__}, is_interrupted)
