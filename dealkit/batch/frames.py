"""A job's result as DataFrames, for notebooks."""

import warnings
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import pandas as pd

from dealkit.batch.job import Deal, Job, SomeTask
from dealkit.batch.loop import run_job
from dealkit.batch.starting import start_workers
from dealkit.batch.store import open_store
from dealkit.deals import LARGEST_SEED, LAST_DEAL, in_deal_order, parse_count
from dealkit.system.threads import MOST_THREADS, usable_cores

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


def whole(number: object, highest: int, lowest: int = 1) -> int:
    """A number as the command line takes it, so that 1e6 will do."""
    is_round = isinstance(number, float) and number.is_integer()
    return parse_count(f"{number:.0f}" if is_round else str(number), lowest, highest)


def checked_seed(seed: object) -> int:
    return whole(seed, LARGEST_SEED, 0)


def several(names: str | Sequence[str]) -> list[str]:
    """A list of names, of which one may be given bare."""
    return [names] if isinstance(names, str) else list(names)


def _numbers(deals: Deals) -> Iterable[int]:
    if isinstance(deals, str) or not isinstance(deals, Iterable):
        return range(1, whole(deals, LAST_DEAL) + 1)
    return deals if isinstance(deals, range) else (whole(deal, LAST_DEAL) for deal in deals)


def run_for_frames(
    job: Job[Deal, SomeTask],
    deals: Deals,
    jobs: int | None = None,
    store: File | None = None,
    scheduler: str | None = None,
) -> Results:
    numbers = in_deal_order(_numbers(deals))
    job = job.for_deals(numbers)
    threads = min(usable_cores() if jobs is None else whole(jobs, MOST_THREADS), len(numbers))
    parts: list[pd.DataFrame] = []
    with (
        open_store(Path(store) if store else None) as opened,
        start_workers(job, threads, scheduler) as workers,
    ):
        total, is_interrupted = run_job(job, numbers, workers, opened, parts.append)
    if is_interrupted:
        warnings.warn(f"interrupted after {total.finished:,} deals", stacklevel=3)
    rows = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    summary = job.summarise(total).tidy.astype(
        {"value": float, "low": float, "high": float, "n": int}
    )
    return Results(rows, summary, dict(job.settings), is_interrupted)
