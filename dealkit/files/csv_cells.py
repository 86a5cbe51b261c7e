"""Splitting the lines below a CSV's header into columns."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from dealkit.deals import LAST_DEAL
from dealkit.errors import InputError
from dealkit.files.cells import Cells, Row, Wholes
from dealkit.files.spreadsheets import Header, lines_of, tidied

_LETTERS_AT_ONCE = 1_000_000
_ROWS_AT_ONCE = 10_000
_OTHER, _EMPTY, _HEADING = 0, -1, -2  # what may stand in place of a deal's number

_Split = tuple[Sequence[pa.Array], Wholes]  # the columns, and the number of each row's line


def cells_below(header: Header, text: str) -> Iterator[Cells]:
    """Without empty rows and repeats of the header."""
    tidy = partial(tidied, separator=header.separator)
    for columns, lines in _split(header, text):
        cells = Cells(dict(zip(header.names, columns, strict=True)), "line", lines, tidy)
        deals = cells.wholes("deal", range(1, LAST_DEAL + 1), _in_place_of_a_deal)
        is_kept = deals != _HEADING
        if len(unsure := np.flatnonzero(deals == _EMPTY)):
            # By place, since several columns may have one name, or none.
            every = {str(place): column for place, column in enumerate(columns)}
            rows = replace(cells, columns=every).only(unsure)
            is_kept[unsure] = rows.each(every, lambda row: any(row.values()), bool)
        if is_kept.any():
            yield cells.only(np.flatnonzero(is_kept))


def _in_place_of_a_deal(row: Row) -> int:
    return {"": _EMPTY, "deal": _HEADING}.get(row["deal"].lower(), _OTHER)


def _split(header: Header, text: str) -> Iterator[_Split]:
    start = header.end
    line = header.line
    while start < len(text):
        end = text.find("\n", start + _LETTERS_AT_ONCE) + 1 or len(text)
        columns = _split_evenly(header, text[start:end])
        if columns is None:
            yield from _split_unevenly(header, lines_of(text, start), line)
            return
        count = len(columns[0])
        yield columns, np.arange(line + 1, line + count + 1)
        start = end
        line += count


def _split_evenly(header: Header, text: str) -> list[pa.Array] | None:
    """None unless each line is one full row. Arrow reads no others, and counts no lines."""
    if ' "' in text:  # for Arrow, a quote after a space opens nothing
        return None
    # A quote that is left open swallows the empty line at the end, and so spoils the count.
    data = text.removesuffix("\n").encode() + b"\n\n"
    names = [str(place) for place in range(len(header.names))]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(use_threads=False, block_size=len(data), column_names=names),
            arrow_csv.ParseOptions(
                delimiter=header.separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != data.count(b"\n"):
        return None
    return [column.combine_chunks()[:-1] for column in table.columns]


def _split_unevenly(header: Header, lines: Iterator[str], lines_above: int) -> Iterator[_Split]:
    width = len(header.names)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True)
    while True:
        rows = []
        numbers = []
        for cells in islice(reader, _ROWS_AT_ONCE):
            line = lines_above + reader.line_num
            if any(map(str.strip, cells[width:])):
                raise InputError(f"line {line} has more cells than the header")
            rows.append(cells[:width] + [""] * (width - len(cells)))
            numbers.append(line)
        if not rows:
            return
        columns = [pa.array(column, pa.large_string()) for column in zip(*rows, strict=True)]
        yield columns, np.array(numbers, np.int64)
