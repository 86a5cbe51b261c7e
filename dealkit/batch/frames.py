"""A batch for Python users: the options as keywords, and the result as DataFrames."""

import warnings
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import pandas as pd

from dealkit.arguments import File, assignments, whole
from dealkit.batch.job import Deal, Job, SomeTask
from dealkit.batch.loop import run_job
from dealkit.batch.outputs import Outputs
from dealkit.batch.precision import deals_for, shortfall
from dealkit.batch.starting import start_workers
from dealkit.batch.store import open_store
from dealkit.deals import LAST_DEAL, deal_range, describe_deals, in_deal_order
from dealkit.errors import InputError
from dealkit.files.deal_lists import read_deal_list
from dealkit.files.drafts import refuse_to_overwrite
from dealkit.files.formats import DIALECTS, PLAIN
from dealkit.files.script_needs import UNKNOWN_MARK
from dealkit.system.threads import MOST_THREADS, usable_cores
from dealkit.variants import Choices

Deals = float | Iterable[int] | None  # a count, or the numbers


class Options(TypedDict, total=False):
    """Those that every batch has, as on the command line."""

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


class Batch:
    """The deals and options of one call. A list of deals may bring its own `variants`."""

    def __init__(
        self,
        deals: Deals,
        rules: str | Sequence[str],
        choices: Choices,
        options: Options,
        lacking: Sequence[str] = (),
    ) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        _check(deals, given)
        self._options, self._first = options, whole(given.get("first", 1), LAST_DEAL)
        self.variants: Sequence[str] = assignments(rules)
        self._deals: Sequence[int] | None = None
        if listed := options.get("deals_from"):
            self._deals, self.variants = read_deal_list(
                Path(listed), self.variants, choices, lacking
            )
        elif isinstance(deals, range):
            self._deals = in_deal_order(deals)
        elif _is_a_list(deals):
            assert isinstance(deals, Iterable)
            self._deals = in_deal_order(whole(deal, LAST_DEAL) for deal in deals)
        elif deals is not None:
            self._deals = deal_range(self._first, whole(deals, LAST_DEAL))

    @property
    def writes_rows(self) -> bool:
        return bool(self._options.get("out"))

    def run(self, job: Job[Deal, SomeTask], default_count: int, keeps_rows: bool = True) -> Results:
        options, deals = self._options, self._deals or deal_range(self._first, default_count)
        job, precision = job.for_deals(deals), options.get("precision")
        out, tidy, store, listed = map(self._path, ("out", "summary", "store", "deals_from"))
        refuse_to_overwrite({"store": store, "out": out, "summary": tidy}, listed)
        if store and UNKNOWN_MARK in str(job.settings):
            _warn("a bot's stored work is never reused, as what it depends on is not known")
        jobs = options.get("jobs")
        threads = usable_cores() if jobs is None else whole(jobs, MOST_THREADS)
        kept: list[pd.DataFrame] = []

        def take_rows(rows: pd.DataFrame) -> None:
            outputs.append(rows)
            if keeps_rows:
                kept.append(rows)

        with ExitStack() as stack:
            dialect = options.get("csv_dialect") or PLAIN
            outputs = Outputs(stack, out, tidy, dialect, job.written_settings, deals)
            opened = stack.enter_context(open_store(store))
            with start_workers(job, min(threads, len(deals)), options.get("scheduler")) as workers:
                if precision:
                    deals = deal_range(self._first, deals_for(precision, job, workers))
                total, is_interrupted = run_job(job, deals, workers, opened, take_rows)
            summary = job.summarise(total)
            numbers = describe_deals(deals) + " (interrupted)" * is_interrupted
            outputs.finish(summary.tidy, numbers, not is_interrupted)
        if is_interrupted:
            _warn(f"interrupted after {total.finished:,} deals")
        elif precision and (message := shortfall(precision, summary)):
            _warn(message)
        rows = pd.concat(kept, ignore_index=True) if kept else pd.DataFrame()
        figures = summary.tidy.astype({"value": float, "low": float, "high": float, "n": int})
        return Results(rows, figures, dict(job.settings), is_interrupted)

    def _path(self, option: str) -> Path | None:
        name: Any = self._options.get(option)
        return Path(name) if name else None


def _is_a_list(deals: Deals) -> bool:
    return isinstance(deals, Iterable) and not isinstance(deals, str)


def _check(deals: Deals, given: dict[str, Any]) -> None:
    for name in given.keys() - Options.__annotations__.keys():
        raise InputError(f"unknown option {name!r}")
    if (deals is not None) + ("deals_from" in given) + ("precision" in given) > 1:
        raise InputError("give only one of deals, deals_from and precision")
    if "first" in given and (_is_a_list(deals) or "deals_from" in given):
        raise InputError("first goes with a count of deals, and not with their numbers")
    if given.get("csv_dialect", PLAIN) not in DIALECTS:
        raise InputError(f"csv_dialect is {' or '.join(DIALECTS)}")
    precision = given.get("precision", 1)
    if not isinstance(precision, int | float) or not 1e-7 <= precision <= 1e6:
        raise InputError(f"precision: {precision!r} is not a half-width such as 0.001")


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=4)
