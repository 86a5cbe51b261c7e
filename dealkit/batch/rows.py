"""The rows of a batch, as an array for each column."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.arrays import Integers


class Coded(NamedTuple):
    """A column of few different texts. A code is a place among the labels, or -1 for a gap."""

    codes: Integers
    labels: Sequence[str]

    def tolist(self) -> list[str | None]:
        return [self.labels[code] if code >= 0 else None for code in self.codes.tolist()]


Arrays = dict[str, NDArray[Any]]  # a masked array has gaps
Rows = Mapping[str, NDArray[Any] | Coded]


class Column(NamedTuple):
    kind: type[int | float | str]
    if_unfinished: object = None  # the cell of a deal that was interrupted; None leaves a gap

    def array(self, cells: Any) -> NDArray[Any]:
        """Of one cell, or of several."""
        dtype = _DTYPES[self.kind]
        if cells is None:
            return np.ma.masked_array(np.zeros(1, dtype), mask=True)
        return np.array(cells, dtype, ndmin=1)


Columns = Mapping[str, Column]

_DTYPES: dict[type, type] = {int: np.int64, float: np.float64, str: object}


def as_arrays(columns: Columns, cells: Mapping[str, object]) -> Arrays:
    return {name: columns[name].array(some) for name, some in cells.items()}


def joined(parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    has_gaps = any(isinstance(part, np.ma.MaskedArray) for part in parts)
    concatenate: Callable[..., NDArray[Any]] = np.ma.concatenate if has_gaps else np.concatenate
    return concatenate(parts)


def interleaved(parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """The first cell of each part, then the second of each, and so on."""
    return joined(parts).reshape(len(parts), -1).T.ravel()


def interleaved_rows(parts: Sequence[Rows]) -> dict[str, Any]:
    """The parts have the same columns, with the same labels."""
    rows: dict[str, Any] = {}
    for name, first in parts[0].items():
        columns: list[Any] = [part[name] for part in parts]
        if isinstance(first, Coded):
            rows[name] = first._replace(codes=interleaved([column.codes for column in columns]))
        else:
            rows[name] = interleaved(columns)
    return rows


def with_cycles(rows: Rows, cycles: Mapping[str, Sequence[int | str]]) -> Rows:
    """With more columns, each of which repeats its few cells down the rows."""
    longer = dict(rows)
    for name, cells in cycles.items():
        rounds = len(np.asarray(rows["deal"])) // len(cells)
        if isinstance(cells[0], int):
            longer[name] = np.tile(cells, rounds)
        else:
            labels, codes = np.unique(cells, return_inverse=True)
            longer[name] = Coded(np.tile(codes.astype(np.int8), rounds), labels.tolist())
    return longer


def one_by_one(rows: Rows) -> Iterator[dict[str, Any]]:
    for cells in zip(*(column.tolist() for column in rows.values()), strict=True):
        yield dict(zip(rows, cells, strict=True))
