"""Reading a table of deals, as we wrote it or as a spreadsheet has saved it again."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from dealkit.errors import InputError
from dealkit.textfiles import reading

_SEPARATORS = "\t;,|"
_MOST_LINES_ABOVE_THE_HEADER = 50
_THOUSANDS = re.compile(r"-?[0-9]{1,3}(,[0-9]{3})+")
_LONGEST_LINE = 100_000
_LARGEST_CELL = 100_000_000  # a solution's moves


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def find_header(path: Path) -> Header | None:
    """The first line that has a cell `deal`, under any separator."""
    with reading(path) as file:
        lines = islice(iter(lambda: file.readline(_LONGEST_LINE), ""), _MOST_LINES_ABOVE_THE_HEADER)
        for number, line in enumerate(lines, 1):
            for separator in _SEPARATORS:
                names = _cleaned(
                    next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                )
                names = [re.sub(r"\s+", "_", name.lower()) for name in names]
                if names.count("deal") > 1:
                    raise InputError(f"{path}: line {number}: two columns are named deal")
                if "deal" in names:
                    return Header(number, separator, names)
    return None


def read_rows(path: Path, header: Header) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row with its line, but for empty ones and repeats of the header."""
    csv.field_size_limit(_LARGEST_CELL)
    with reading(path) as file:
        below = islice(file, header.line, None)
        reader = csv.reader(below, delimiter=header.separator, skipinitialspace=True)
        for cells in map(_cleaned, reader):
            line = header.line + reader.line_num
            if any(cells[len(header.names) :]):
                raise InputError(f"{path}: line {line} has more cells than the header")
            if header.separator == ",":  # then a comma is no decimal mark
                cells = [
                    c.replace(",", "") if "," in c and _THOUSANDS.fullmatch(c) else c for c in cells
                ]
            row = dict(zip(header.names, cells + [""] * len(header.names), strict=False))
            if any(cells) and row["deal"].lower() != "deal":
                yield line, row


def parse_whole_cell(text: str) -> int:
    """A whole number in any of the forms that a spreadsheet gives it, unless digits are lost."""
    if re.fullmatch(r"-?[0-9]{1,18}", text):
        return int(text)
    text = text.replace("\u2212", "-")
    if power := re.fullmatch(r"(-?[0-9])[.,]?([0-9]{0,30})e\+?([0-9]{1,2})", text, re.I):
        first, decimals, exponent = power[1], power[2], int(power[3])
        if len(decimals) >= exponent and not decimals[exponent:].strip("0"):
            return int(first + decimals[:exponent])
        raise InputError(f"{text} has lost digits in a spreadsheet: format the column as a number")
    # In a column of whole numbers, three digits after a mark are thousands, and zeros are decimals.
    whole = r"[+-]?(?:[0-9]{1,18}|[0-9]{1,3}(?:[.,_'\u2019\s][0-9]{3}){1,5})"
    if re.fullmatch(r"[+-]?[0-9]{1,3}[.,]000", text):
        raise InputError(f"{text} is ambiguous: write it without the mark")
    if found := re.fullmatch(rf"({whole})(?:[.,]0+)?", text):
        return int(re.sub(r"[^0-9-]", "", found[1]))
    raise InputError(f"{text!r} is not a whole number")


def _cleaned(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells]
