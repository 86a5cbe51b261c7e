"""The deal numbers in a file: a plain list, or the `deal` column of a CSV."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from dealkit.cards import words
from dealkit.deals import LAST_DEAL, in_deal_order, parse_deal_number
from dealkit.errors import InputError, located
from dealkit.spreadsheets import Sheet, parse_whole_cell
from dealkit.textfiles import read_text

MOST_LISTED = 10_000_000


def read_deal_list(path: Path) -> Sequence[int]:
    text = read_text(path, megabytes=None)
    with located(path):
        sheet, deals = Sheet(text), set()
        for deal in _column(sheet) if sheet.names else _list(text):
            deals.add(deal)
            if len(deals) > MOST_LISTED:
                raise InputError(f"more than {MOST_LISTED:,} deals; use --deals and --first")
        return in_deal_order(deals)


def _column(sheet: Sheet) -> Iterator[int]:
    for line, row in sheet.rows():
        with located(f"line {line}: deal"):
            deal = parse_whole_cell(row["deal"])
            if not 1 <= deal <= LAST_DEAL:
                raise InputError(f"{deal} is not between 1 and {LAST_DEAL:,}")
        yield deal


def _list(text: str) -> Iterator[int]:
    for number, line in enumerate(text.splitlines(), 1):
        with located(f"line {number}"):
            for item in re.split(r"[\s;]+", line.partition("#")[0]):
                yield from _item(item.strip(",").strip('"'))


def _item(text: str) -> list[int]:
    """Commas without a space part either deals or thousands."""
    if not re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", text):
        parts = words(text)
        if bad := next((part for part in parts if not part[0].isdigit()), None):
            raise InputError(f"{bad!r} is not a deal number, and the file has no column named deal")
        if len(parts) > 1 and any(part.startswith("0") for part in parts):
            raise InputError(f"{text} is ambiguous: put a space between deals")
        if any(re.search(r"e\+", part, re.I) for part in parts):
            raise InputError(f"{text} has lost digits in a spreadsheet: format it as a number")
        return [parse_deal_number(part) for part in parts]
    if ",0" not in text:
        raise InputError(
            f"{text} is ambiguous: write one deal without commas, or several with spaces"
        )
    return [parse_deal_number(text)]
