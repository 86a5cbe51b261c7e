"""Reading a table of deals, as we wrote it or as a spreadsheet has saved it again."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from dealkit.errors import InputError

_SEPARATORS = "\t;,|"
_MOST_LINES_ABOVE = 50  # the header
_THOUSANDS = re.compile(r"-?[0-9]{1,3}(,[0-9]{3})+")
_LARGEST_CELL = 100_000_000  # a solution's moves


class Sheet:
    """The header is the first line that has a cell `deal`. Without one, there are no `names`."""

    def __init__(self, text: str) -> None:
        csv.field_size_limit(_LARGEST_CELL)
        self.names: list[str] = []
        self._lines = (line[0] for line in re.finditer(r".*\n?", text))
        for number, line in enumerate(islice(self._lines, _MOST_LINES_ABOVE), 1):
            for separator in _SEPARATORS:
                self._header_line, self._separator = number, separator
                cells = next(self._reader([line]))
                names = ["_".join(cell.lower().split()) for cell in cells]
                if names.count("deal") > 1:
                    raise InputError(f"line {self._header_line}: two columns are named deal")
                if "deal" in names:
                    self.names = names
                    return

    def _reader(self, lines: Iterable[str]) -> Any:
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=True)

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row with its line, but for empty ones and repeats of the header."""
        reader = self._reader(self._lines)
        for cells in reader:
            line, cells = self._header_line + reader.line_num, [cell.strip() for cell in cells]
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
    if re.fullmatch(r"-?[0-9]{1,19}", text):
        return int(text)
    text = text.replace("\u2212", "-")
    if power := re.fullmatch(r"(-?[0-9])[.,]?([0-9]{0,30})e\+?([0-9]{1,2})", text, re.I):
        first, decimals, exponent = power[1], power[2], int(power[3])
        if len(decimals) >= exponent and not decimals[exponent:].strip("0"):
            return int(first + decimals[:exponent])
        raise InputError(f"{text} has lost digits in a spreadsheet: format the column as a number")
    # In a column of whole numbers, three digits after a mark are thousands, and zeros are decimals.
    whole = r"[+-]?(?:[0-9]{1,19}|[0-9]{1,3}(?:[.,_'\u2019\s][0-9]{3}){1,6})"
    if re.fullmatch(r"[+-]?[0-9]{1,3}[.,]000", text):
        raise InputError(f"{text} is ambiguous: write it without the mark")
    if found := re.fullmatch(rf"({whole})(?:[.,]0+)?", text):
        return int(re.sub(r"[^0-9-]", "", found[1]))
    raise InputError(f"{text!r} is not a whole number")
