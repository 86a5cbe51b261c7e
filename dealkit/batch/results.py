"""A batch for Python users: its options are keywords, and its result has DataFrames."""

import inspect
import warnings
from collections.abc import Callable
from copy import deepcopy
from dataclasses import fields
from functools import wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

import pandas as pd

from dealkit.batch.batch import AnyBatch
from dealkit.batch.frames import frame_of_figures, frame_of_rows
from dealkit.batch.options import BatchOptions
from dealkit.batch.printout import Printout, printout_of
from dealkit.batch.rows import Rows
from dealkit.batch.run import run_batch
from dealkit.errors import InputError

Keywords = ParamSpec("Keywords")
SomeOptions = TypeVar("SomeOptions", bound=BatchOptions)

_USERS_FRAME = 4  # seen from `results_of`


class Results(NamedTuple):
    rows: pd.DataFrame  # what `out` writes, but for the settings
    summary: pd.DataFrame  # what `summary` writes
    settings: dict[str, Any]
    is_interrupted: bool
    notes: list[str]
    printout: Printout

    def __repr__(self) -> str:
        return self.printout.text()

    def _repr_html_(self) -> str:
        return self.printout.html()


def taking(
    options_class: Callable[Keywords, SomeOptions],
) -> Callable[[Callable[[SomeOptions], Results]], Callable[Keywords, Results]]:
    """Give a function of checked options the arguments of their class."""

    def decorate(run: Callable[[SomeOptions], Results]) -> Callable[Keywords, Results]:
        known = {field.name for field in fields(options_class)}  # type: ignore[arg-type]

        @wraps(run)
        def function(*arguments: Keywords.args, **keywords: Keywords.kwargs) -> Results:
            if unknown := sorted(keywords.keys() - known):
                raise InputError(f"unknown option {unknown[0]!r}")
            return run(options_class(*arguments, **keywords))

        parameters = inspect.signature(options_class).parameters.values()
        bare = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
        vars(function)["__signature__"] = inspect.Signature(bare, return_annotation=Results)
        return function

    return decorate


def results_of(batch: AnyBatch, keeps_rows: bool = True) -> Results:
    frames: list[pd.DataFrame] = []

    def keep(rows: Rows) -> None:
        if keeps_rows:
            frames.append(frame_of_rows(rows))

    outcome = run_batch(batch, keep)
    notes = [*outcome.notes, *outcome.advice]
    for note in notes:
        warnings.warn(note, stacklevel=_USERS_FRAME)
    if outcome.failure:
        raise outcome.failure
    figures = frame_of_figures(outcome.summary.table())
    return Results(
        rows=pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(),
        summary=figures.astype({"value": float, "low": float, "high": float, "n": int}),
        settings=deepcopy(dict(batch.job.settings)),
        is_interrupted=outcome.is_interrupted,
        notes=notes,
        printout=printout_of(batch, outcome),
    )
