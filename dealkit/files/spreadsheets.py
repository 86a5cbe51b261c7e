"""Reading a table of deals, as we wrote it or as a spreadsheet has saved it again."""

import csv
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from dealkit.errors import InputError

WITH_COMMAS = "[0-9]{1,3}(?:,[0-9]{3})+"  # 1,000,001

_SEPARATORS = "\t;,|"
_MOST_LINES_ABOVE = 50  # the header
_LARGEST_CELL = 100_000_000  # a solution's moves

_LINE = re.compile(r".*\n?")
_COMMAS_FOR_THOUSANDS = re.compile(f"-?{WITH_COMMAS}")
_PLAIN = re.compile(r"-?[0-9]{1,19}")
_SCIENTIFIC = re.compile(r"-?[0-9](?:[.,][0-9]{0,30})?[eE]\+?[0-9]{1,2}")
# In a column of whole numbers, three digits after a mark are thousands, and zeros are decimals.
_FORMATTED = re.compile(
    r"([+-]?(?:[0-9]{1,19}|[0-9]{1,3}(?:[.,_'\u2019\s][0-9]{3}){1,6}))(?:[.,]0+)?"
)
_DECIMAL = re.compile(r"[+-]?(?:[0-9](?:\.[0-9]*)?|\.[0-9]+)(?:[eE](?:-[0-9]{1,2}|\+?00?))?")
_ACCOUNTANTS_MINUS = re.compile(r"\((.+)\)|(.+)-")  # (4) or 4-
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[0-9]{1,3}[.,]000")


class Header(NamedTuple):
    names: list[str]
    separator: str
    line: int
    end: int  # its place in the text


def find_header(text: str) -> Header | None:
    """The first line that has a cell `deal`."""
    csv.field_size_limit(_LARGEST_CELL)
    end = 0
    for number, line in enumerate(islice(lines_of(text), _MOST_LINES_ABOVE), 1):
        end += len(line)
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = list(map(column_name, cells))
            if names.count("deal") > 1:
                raise InputError(f"line {number}: two columns are named deal")
            if "deal" in names:
                return Header(names, separator, number, end)
    return None


def lines_of(text: str, start: int = 0) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text, start))  # StringIO would copy the text


def column_name(heading: str) -> str:
    return "_".join(heading.lower().split())


def tidied(cell: str, separator: str) -> str:
    cell = cell.strip()
    if separator == "," and _COMMAS_FOR_THOUSANDS.fullmatch(cell):  # then it is no decimal mark
        return cell.replace(",", "")
    return "" if cell == "NA" else cell  # R's empty cell


def whole_in_column(row: Mapping[str, str], column: str, allowed: range) -> int:
    """The whole number in a column. Raises InputError, which names the column, if it has none."""
    try:
        number = parse_whole_cell(row[column])
    except InputError as error:
        raise InputError(f"{column}: {error}") from None
    if number not in allowed:
        raise InputError(f"{column}: {number} is not between {allowed[0]:,} and {allowed[-1]:,}")
    return number


def parse_whole_cell(text: str) -> int:
    """A whole number in any of the forms that a spreadsheet gives it, unless digits are lost."""
    if _PLAIN.fullmatch(text):
        return int(text)
    text = _with_plain_minus(text)
    if _SCIENTIFIC.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        shows_the_units = int(number.as_tuple().exponent) <= 0
        if shows_the_units and number == int(number):
            return int(number)
        raise InputError(f"{text} has lost digits in a spreadsheet: format the column as a number")
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise InputError(f"{text} is ambiguous: write it without the mark")
    if found := _FORMATTED.fullmatch(text):
        return int(re.sub(r"[^0-9-]", "", found[1]))
    raise InputError(f"{text!r} is not a whole number")


def decimal_in_column(row: Mapping[str, str], column: str) -> float:
    """The number in a column of small fractions, where a comma can only be a decimal mark."""
    text = _with_plain_minus(row[column]).replace(",", ".")
    if not _DECIMAL.fullmatch(text):
        raise InputError(f"{column}: {row[column]!r} is not a number such as 0.25")
    return float(text)


def _with_plain_minus(text: str) -> str:
    if debt := _ACCOUNTANTS_MINUS.fullmatch(text):
        return f"-{debt[1] or debt[2]}"
    return text.replace("\N{MINUS SIGN}", "-")
