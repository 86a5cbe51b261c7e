"""Reading a table of deals, as we wrote it or as a spreadsheet has saved it again."""

import csv
import re
from collections.abc import Iterator
from typing import TextIO

from dealkit.errors import InputError

_SEPARATORS = "\t;,|"
_MOST_LINES_ABOVE_THE_HEADER = 50
_THOUSANDS = re.compile(r"-?[0-9]{1,3}(,[0-9]{3})+")
_LONGEST_LINE = 100_000
_LARGEST_CELL = 100_000_000  # a solution's moves


class Sheet:
    """It reads its file once, since that may be a pipe.

    The header is the first line that has a cell `deal`. Without one, there are no `names`.
    """

    def __init__(self, file: TextIO) -> None:
        self.names: list[str] = []
        self.top: list[str] = []  # the lines read so far
        self._file = file
        while len(self.top) < _MOST_LINES_ABOVE_THE_HEADER and not self.names:
            self.top.append(file.readline(_LONGEST_LINE))
            for separator in _SEPARATORS:
                cells = next(csv.reader(self.top[-1:], delimiter=separator, skipinitialspace=True))
                names = ["_".join(cell.lower().split()) for cell in cells]
                if "deal" in names and not self.names:
                    self.names, self._separator = names, separator
        if self.names.count("deal") > 1:
            raise InputError(f"line {len(self.top)}: two columns are named deal")

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row with its line, but for empty ones and repeats of the header."""
        csv.field_size_limit(_LARGEST_CELL)
        reader = csv.reader(self._file, delimiter=self._separator, skipinitialspace=True)
        for cells in reader:
            line, cells = len(self.top) + reader.line_num, [cell.strip() for cell in cells]
            if any(cells[len(self.names) :]):
                raise InputError(f"line {line} has more cells than the header")
            if self._separator == ",":  # then a comma is no decimal mark
                cells = [
                    c.replace(",", "") if "," in c and _THOUSANDS.fullmatch(c) else c for c in cells
                ]
            row = dict(zip(self.names, cells + [""] * len(self.names), strict=False))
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
