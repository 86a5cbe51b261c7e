"""Reading saved runs, whose settings get one form whether they come from a file or a store."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dealkit.batch.settings import format_setting
from dealkit.bots.sources import has_unversioned_bot
from dealkit.errors import InputError, located
from dealkit.files.cells import Cells, Row
from dealkit.files.formats import as_written
from dealkit.files.spreadsheets import parse_whole_cell
from dealkit.files.tables import CsvTable, open_table
from dealkit.jit.arrays import Integers

SavedSettings = tuple[tuple[str, str], ...]  # names and texts, in the order of the game's layout

_TRUTHS = {"true": "yes", "wahr": "yes", "false": "no", "falsch": "no"}
_BITS = {"1": "yes", "0": "no"}
_ROWS_IN_A_SPREADSHEET = 1_048_576


class FileLayout(NamedTuple):
    """What a game writes with `--out`."""

    needed: Mapping[str, Sequence[str]]  # by command; the first column tells the command
    results: Sequence[str]  # every column that is no setting
    settings: tuple[str, ...]  # those that this release knows, in the order that a page has them
    numbers: tuple[str, ...]  # the settings that are whole numbers
    switches: tuple[str, ...]  # the settings that are yes or no


def saved_settings(stored: Mapping[str, object], layout: FileLayout) -> SavedSettings:
    cells = tuple((name, format_setting(value)) for name, value in stored.items())
    return _parse_settings(cells, layout.settings, layout.numbers, layout.switches)


def read_rows(
    path: Path, layout: FileLayout, take: Callable[[str, SavedSettings, Cells], None]
) -> None:
    """Give `take` the command, the settings and the cells of each batch of rows that share them."""

    def settings_of(row: Row) -> SavedSettings:
        cells = tuple(row.items())
        if has_unversioned_bot(row):
            cells += (("file", str(path)),)
        return _parse_settings(cells, layout.settings, layout.numbers, layout.switches)

    table = open_table(path)
    with located(path):
        command = _command_of(table.names, layout.needed)
        setting_names = _settings_among(table.names, layout)
        line = 0
        for batch in table.batches():
            for settings, cells in batch.groups(setting_names, settings_of):
                take(command, settings, cells)
            line = batch.numbers.max(initial=line)
        if not line:
            raise InputError("there are no rows")
        if line == _ROWS_IN_A_SPREADSHEET and isinstance(table, CsvTable):
            raise InputError("it ends where a sheet does, so a spreadsheet has cut it short")


def _command_of(names: Sequence[str], needed: Mapping[str, Sequence[str]]) -> str:
    """The one that writes these columns. A file of rows does not name it."""
    if not names:
        raise InputError("no column named deal; give a store, or a file from --out")
    command = next((command for command in needed if needed[command][0] in names), None)
    if command is None:
        raise InputError(f"these are not the rows of {' or '.join(needed)}")
    for name in needed[command]:
        if names.count(name) != 1:
            raise InputError(f"it needs exactly one column named {name}")
    return command


def _settings_among(names: Sequence[str], layout: FileLayout) -> list[str]:
    """Those that we know, and any strange column among them, which a later release may write."""
    known = [at for at, name in enumerate(names) if unnumbered(name) in layout.settings]
    between = names[known[0] : known[-1] + 1]
    return [name for name in between if name and unnumbered(name) not in layout.results]


def first_conflict(deals: Integers, *columns: Integers) -> int | None:
    """The place of the first row that differs from an earlier one of the same deal."""
    _, firsts, back = np.unique(deals, return_index=True, return_inverse=True)
    differs = np.any([column[firsts][back] != column for column in columns], axis=0)
    return int(differs.argmax()) if differs.any() else None


def one_of(row: Row, column: str, choices: Sequence[str]) -> str:
    for choice in choices:
        if row[column].lower() == choice.lower():
            return choice
    raise InputError(f"{column}: {row[column]!r} is not one of {', '.join(choices)}")


def as_setting(cell: str) -> str:
    """The cell in one spelling, so that retyping it starts no other run.

    Spacing, a final full stop and Unicode's forms make no difference. Letter case makes one only
    in the name of a file.
    """
    text = " ".join(unicodedata.normalize("NFKC", as_written(cell)).split()).removesuffix(".")
    return text if re.search("[.:]", text) else text.lower()


def unnumbered(name: str) -> str:
    """`weights` for `weights_2`, which a comparison writes for its second entry."""
    return re.sub(r"_\d+$", "", name)


@lru_cache(maxsize=256)
def _parse_settings(
    cells: SavedSettings,
    known: tuple[str, ...],
    numbers: tuple[str, ...],
    switches: tuple[str, ...],
) -> SavedSettings:
    def place(cell: tuple[str, str]) -> tuple[int, str]:
        name = unnumbered(cell[0])
        return known.index(name) if name in known else len(known), cell[0]

    settings = []
    for name, text in sorted(cells, key=place):
        with located(name):
            # Under `vary`, the players of only some values may have contents.
            if not text and unnumbered(name) in known and name != "contents":
                raise InputError("it is empty")
            if name in numbers:  # a seed is a name, and no amount
                text = format(parse_whole_cell(text), "" if name == "seed" else ",")
            else:
                text = as_setting(text)
        text = _TRUTHS.get(text, text)
        if name in switches:
            text = _BITS.get(text, text)
        if text:
            settings.append((name, text))
    return tuple(settings)
