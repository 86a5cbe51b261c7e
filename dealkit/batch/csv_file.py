"""Rows as CSV, plain or compressed. Only distinct values are formatted in Python."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import compute

from dealkit.files.drafts import Draft

_BYTE_ORDER_MARK = "\ufeff".encode()
_GZIP_LEVEL = 2
_WITH_GZIP_HEADER = 31
_MOST_COMBINATIONS = 2**62
_WIDEST_SPAN = 2**10  # of whole numbers that count as few


class CsvFile:
    def __init__(
        self,
        draft: Draft,
        settings: Mapping[str, object],
        users_text: Sequence[str],
        is_german: bool,
        is_compressed: bool,
    ) -> None:
        self._draft = draft
        self._settings = settings
        self._users_text = users_text
        self._is_german = is_german
        self._separator = b";" if is_german else b","
        self._gzip = (
            zlib.compressobj(_GZIP_LEVEL, wbits=_WITH_GZIP_HEADER) if is_compressed else None
        )
        self._has_header = False

    def append(self, rows: pd.DataFrame) -> None:
        if not self._has_header:
            names = self._separator.join(map(self._cell, [*rows, *self._settings]))
            if self._is_german:
                self._write(_BYTE_ORDER_MARK)
            self._write(names + b"\n")
            self._has_header = True
        if len(rows):
            lines = self._lines(rows)
            self._write(lines.buffers()[2][: compute.sum(compute.binary_length(lines)).as_py()])

    def close(self) -> None:
        if self._gzip:
            self._draft.write(self._gzip.flush())

    def _write(self, text: bytes) -> None:
        self._draft.write(self._gzip.compress(text) if self._gzip else text)

    def _lines(self, rows: pd.DataFrame) -> pa.Array:
        """The last columns often have few combinations, each of which is then written just once."""
        count, combinations = _last_combinations(rows)
        codes, distinct = pd.factorize(combinations)
        examples = np.empty(len(distinct), np.int64)
        examples[codes] = np.arange(len(rows))
        names = list(rows.columns)
        first, last = names[: len(names) - count], names[len(names) - count :]
        parts = [self._cells(rows[name], name) for name in first]
        ends = [self._cells(rows[name].take(examples), name) for name in last]
        ends += [self._cell(value, is_users=True) for value in self._settings.values()]
        if last:
            return self._joined([*parts, self._line_ends(ends).take(codes)])
        return self._line_ends([*parts, *ends])

    def _joined(self, cells: Sequence[pa.Array | bytes]) -> pa.Array:
        return compute.binary_join_element_wise(*cells, self._separator, null_handling="replace")

    def _line_ends(self, cells: Sequence[pa.Array | bytes]) -> pa.Array:
        return compute.binary_join_element_wise(self._joined(cells), b"\n", b"")

    def _cells(self, column: "pd.Series[int]", name: str) -> pa.Array:
        is_users = name in self._users_text
        if pd.api.types.is_integer_dtype(column):
            return pa.array(column).cast(pa.string()).cast(pa.binary())
        if column.dtype == object:  # factorizing would take 1 and 1.0 for the same
            return pa.array([self._cell(value, is_users) for value in column], pa.binary())
        codes, distinct = pd.factorize(column)
        texts = pa.array([self._cell(value, is_users) for value in distinct.tolist()], pa.binary())
        return texts.take(pa.array(codes, mask=codes < 0))

    def _cell(self, value: object, is_users: bool = False) -> bytes:
        if value is None or value is pd.NA or value != value:
            return b""
        text = str(value)
        if self._is_german and isinstance(value, float):
            text = text.replace(".", ",")
        if is_users and isinstance(value, str) and text.lstrip().startswith(("=", "+", "-", "@")):
            text = f"'{text}"  # so that no spreadsheet takes it for a formula
        cell = text.encode(errors="replace")
        if self._separator in cell or b'"' in cell or b"\n" in cell or b"\r" in cell:
            return b'"' + cell.replace(b'"', b'""') + b'"'
        return cell


def _last_combinations(rows: pd.DataFrame) -> tuple[int, NDArray[np.int64]]:
    """How many last columns have few values, and a number for each row's combination of those."""
    count = 0
    combinations = np.zeros(len(rows), np.int64)
    possible = 1
    for name in list(rows)[:0:-1]:
        column = rows[name]
        if isinstance(column.dtype, pd.CategoricalDtype):
            values = column.array.codes
        elif isinstance(column.dtype, np.dtype) and column.dtype.kind == "i":
            values = column.to_numpy()
        elif column.dtype == "Int64" and column.notna().any():
            values = column.to_numpy(np.int64, na_value=column.min() - 1)
        else:
            break
        span = int(values.max()) - int(values.min()) + 1
        possible *= span
        if span > _WIDEST_SPAN or possible > _MOST_COMBINATIONS:
            break
        combinations *= span
        combinations += values
        count += 1
    return count, combinations
