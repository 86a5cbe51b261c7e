"""Some rows of a table, kept and checked a column at a time."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import compute

from dealkit.errors import InputError
from dealkit.files.spreadsheets import whole_in_column

Row = Mapping[str, str]
Wholes = NDArray[np.int64]
T = TypeVar("T")
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Cells:
    """Its readers see a row as texts, and each distinct row only once. An error names its place."""

    columns: Mapping[str, pa.Array]
    unit: str  # line or row
    numbers: Wholes  # of each line or row
    tidy: Callable[[str], str] = str

    def __len__(self) -> int:
        return len(self.numbers)

    def only(self, places: Wholes) -> "Cells":
        """The rows at these places, which ascend."""
        if len(places) == len(self):
            return self
        taken = _in_arrow(places)
        columns = {name: column.take(taken) for name, column in self.columns.items()}
        return replace(self, columns=columns, numbers=self.numbers[places])

    def each(
        self, names: Iterable[str], read: Callable[[Row], object], dtype: type
    ) -> NDArray[Any]:
        """For each row, what `read` makes of its cells in these columns."""
        values, codes = self._read_distinct(names, read)
        return np.array(values, dtype)[codes]

    def groups(
        self, names: Iterable[str], read: Callable[[Row], Key]
    ) -> Iterator[tuple[Key, "Cells"]]:
        """The rows, parted by what `read` makes of their cells in these columns."""
        values, codes = self._read_distinct(names, read)
        keys = {key: code for code, key in enumerate(dict.fromkeys(values))}
        codes = np.array([keys[value] for value in values], np.int64)[codes]
        order = np.argsort(codes, kind="stable")
        ends = np.cumsum(np.bincount(codes))
        for key, places in zip(keys, np.split(order, ends), strict=False):
            yield key, self.only(places)

    def wholes(self, name: str, allowed: range, read: Callable[[Row], int] | None = None) -> Wholes:
        """A column of whole numbers. `read` gets the cells that are no allowed one in digits."""
        places, plain = _plain_numbers(self.columns[name])
        numbers = np.full(len(self), allowed.stop, np.int64)
        numbers[places] = plain
        others = np.flatnonzero((numbers < allowed.start) | (numbers >= allowed.stop))
        if len(others):
            read = read or partial(whole_in_column, column=name, allowed=allowed)
            column = replace(self, columns={name: self.columns[name]})
            numbers[others] = column.only(others).each([name], read, np.int64)
        return numbers

    def _read_distinct(
        self, names: Iterable[str], read: Callable[[Row], T]
    ) -> tuple[list[T], Wholes]:
        """The distinct rows as read, and each row's place among them. A column may be absent."""
        columns = {name: self.columns[name] for name in names if name in self.columns}
        count = min(len(self), 1)
        codes = np.zeros(len(self), np.int64)
        for column in columns.values():
            kinds, own = _encoded(column)
            if count == 1:
                count, codes = kinds, own
            elif kinds > 1:
                count, codes = _encoded(_in_arrow(codes * kinds + own))
        firsts = np.full(count, len(self), np.int64)
        np.minimum.at(firsts, codes, np.arange(len(self)))
        taken = _in_arrow(firsts)
        texts = {name: _as_texts(column.take(taken)) for name, column in columns.items()}
        values = []
        for code, number in enumerate(self.numbers[firsts].tolist()):
            try:
                values.append(read({name: self.tidy(texts[name][code]) for name in texts}))
            except InputError as error:
                raise InputError(f"{self.unit} {number}: {error}") from None
        return values, codes


def readable(column: pa.Array) -> pa.Array:
    """A column of any type, as one of those that `Cells` takes."""
    if pa.types.is_float64(column.type):
        with suppress(pa.ArrowInvalid):  # else 10^15 would be written with an exponent
            column = column.cast("int64")
    kind = column.type
    if pa.types.is_signed_integer(kind) or pa.types.is_boolean(kind) or pa.types.is_float64(kind):
        return column
    if pa.types.is_dictionary(kind) and pa.types.is_string(kind.value_type):
        return column
    try:
        return column.cast("large_string")
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # a list, or bytes that are no text
        return pa.array(map(str, column.to_pylist()), pa.large_string())


def _as_texts(column: pa.Array) -> list[str]:
    return [text or "" for text in column.cast("large_string").to_pylist()]


def _encoded(column: pa.Array) -> tuple[int, Wholes]:
    """The number of distinct cells, and a code for each cell."""
    if pa.types.is_dictionary(column.type):
        column = column.indices
    encoded = column.dictionary_encode(null_encoding="encode")
    return len(encoded.dictionary), _in_numpy(encoded.indices)


def _plain_numbers(column: pa.Array) -> tuple[Wholes, Wholes]:
    """The places of the cells that are nothing but a number, and those numbers."""
    if pa.types.is_signed_integer(column.type):
        is_plain = column.is_valid()
    else:
        column = column.cast("large_string")
        is_plain = compute.match_substring_regex(column, "^-?[0-9]{1,18}$")
    places = compute.indices_nonzero(is_plain)
    return _in_numpy(places), _in_numpy(column.take(places))


# Arrow's own conversions import pandas, which takes longer than reading most tables.


def _in_numpy(column: pa.Array) -> Wholes:
    """Of a column without gaps."""
    if not len(column):
        return np.zeros(0, np.int64)
    column = column.cast("int64")
    return np.frombuffer(column.buffers()[1], np.int64)[column.offset :][: len(column)]


def _in_arrow(numbers: Wholes) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(numbers, np.int64))
    return pa.Array.from_buffers(pa.int64(), len(numbers), [None, buffer])
