"""A batch for Python users: the options as keywords, and the result as DataFrames."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import pandas as pd

from dealkit.arguments import File, as_path, whole
from dealkit.batch.job import Deal, Job, SomeTask
from dealkit.batch.options import COARSEST_PRECISION, FINEST_PRECISION, Options
from dealkit.batch.run import run_batch
from dealkit.deals import LAST_DEAL, in_deal_order
from dealkit.errors import InputError, located
from dealkit.files.formats import DIALECTS
from dealkit.system.threads import MOST_THREADS, usable_cores

Deals = float | Iterable[int] | None  # a count, or the numbers


class Keywords(TypedDict, total=False):
    """The options that every batch has, as on the command line."""

    first: float
    deals_from: File
    precision: float
    jobs: int
    out: File
    summary: File
    csv_dialect: str
    store: File
    scheduler: str


class Results(NamedTuple):
    rows: pd.DataFrame  # what --out writes, but for the settings
    summary: pd.DataFrame  # what --summary writes
    settings: dict[str, Any]
    is_interrupted: bool


def options_of(deals: object, keywords: Keywords) -> tuple[Options, Iterable[Any] | None]:
    """The checked options, and the deals if they are named and not just counted."""
    named = deals if isinstance(deals, Iterable) and not isinstance(deals, str) else None
    given: dict[str, Any] = {"jobs": usable_cores()}
    for name, value in keywords.items():
        if name not in _CHECKS:
            raise InputError(f"unknown option {name!r}")
        if value is not None:
            with located(name):
                given[name] = _CHECKS[name](value)
    if named is None and deals is not None:
        given["count"] = whole(deals, LAST_DEAL)
    options = Options(**given)
    if named is not None:
        options.check_beside_named_deals()
    return options, named


def deal_numbers(deals: Iterable[object]) -> Sequence[int]:
    return in_deal_order(
        deals if isinstance(deals, range) else (whole(d, LAST_DEAL) for d in deals)
    )


def results_of(
    job: Job[Deal, SomeTask],
    deals: Sequence[int | Deal],
    options: Options,
    reads: Iterable[Path | None] = (),
    keeps_rows: bool = True,
) -> Results:
    job = job.for_deals(deals)
    outcome = run_batch(job, deals, options, reads, keeps_rows=keeps_rows)
    if outcome.message:
        begun = f"Interrupted after {outcome.total.finished:,} deals. " * outcome.is_interrupted
        warnings.warn(begun + outcome.message, stacklevel=3)
    if outcome.failure:
        raise outcome.failure
    rows = pd.DataFrame() if outcome.total.rows is None else outcome.total.rows
    figures = outcome.summary.tidy.astype({"value": float, "low": float, "high": float, "n": int})
    return Results(rows, figures, deepcopy(dict(job.settings)), outcome.is_interrupted)


def _half_width(value: object) -> float:
    if not isinstance(value, int | float) or not FINEST_PRECISION <= value <= COARSEST_PRECISION:
        raise InputError(f"{value!r} is not a half-width such as 0.001")
    return value


def _dialect(value: object) -> str:
    if not isinstance(value, str) or value not in DIALECTS:
        raise InputError(f"it is {' or '.join(DIALECTS)}")
    return value


_CHECKS: dict[str, Callable[[Any], object]] = {
    "first": lambda first: whole(first, LAST_DEAL),
    "jobs": lambda jobs: whole(jobs, MOST_THREADS),
    "precision": _half_width,
    "csv_dialect": _dialect,
    "scheduler": str,
    **dict.fromkeys(("deals_from", "out", "summary", "store"), as_path),
}
