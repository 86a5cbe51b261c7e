"""Rows and figures as DataFrames. Only a batch that exports them loads pandas."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dealkit.batch.rows import Coded, Rows
from dealkit.batch.summary import FigureTable
from dealkit.stats.intervals import Estimate


def frame_of_rows(rows: Rows) -> pd.DataFrame:
    return pd.DataFrame({name: _for_pandas(column) for name, column in rows.items()}, copy=False)


def frame_of_figures(table: FigureTable) -> pd.DataFrame:
    rows = (
        (*group, statistic, *figure)
        for group, figures in table.groups
        for statistic, figure in figures.items()
    )
    return tidy_table(table.grouped_by, rows)


def tidy_table(groups: Sequence[str], rows: Iterable[Sequence[object]]) -> pd.DataFrame:
    """Each row is its groups, the name of a statistic, and the fields of an estimate."""
    return pd.DataFrame(list(rows), columns=[*groups, "statistic", *Estimate._fields], dtype=object)


def _for_pandas(column: NDArray[Any] | Coded) -> Any:
    if isinstance(column, Coded):
        return pd.Categorical.from_codes(column.codes, pd.Index(column.labels))
    if not isinstance(column, np.ma.MaskedArray):
        return column
    if column.dtype.kind == "i":
        return pd.arrays.IntegerArray(column.data, np.ma.getmaskarray(column))
    return column.filled(np.nan)
