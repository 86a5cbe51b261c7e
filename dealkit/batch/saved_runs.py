"""Telling runs apart by their settings, whether they come from a file of rows or a store."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dealkit.batch.settings import format_setting
from dealkit.bots.sources import has_unversioned_bot
from dealkit.errors import InputError, located
from dealkit.files.formats import as_written
from dealkit.files.spreadsheets import Sheet, parse_whole_cell
from dealkit.files.tables import open_table

Facts = tuple[tuple[str, str], ...]  # a run's settings as text, in the order of its game's
CsvRow = dict[str, str]

_TRUTHS = {"true": "yes", "wahr": "yes", "false": "no", "falsch": "no"}
_BITS = {"1": "yes", "0": "no"}
_ROWS_IN_A_SHEET = 1_048_576


class Columns(NamedTuple):
    """What a game writes with `--out`."""

    needed: Mapping[str, Sequence[str]]  # by command; the first column tells the command
    results: Sequence[str]  # every column that is no setting
    settings: tuple[str, ...]  # those that this release knows, in the order that a page has them
    numbers: tuple[str, ...]  # the settings that are whole numbers
    switches: tuple[str, ...]  # the settings that are yes or no


def facts_of(settings: Mapping[str, object], columns: Columns) -> Facts:
    cells = tuple((name, format_setting(value)) for name, value in settings.items())
    return _facts(cells, columns.settings, columns.numbers, columns.switches)


def read_rows(path: Path, columns: Columns, take: Callable[[str, Facts, CsvRow], None]) -> None:
    """Give `take` the command, the settings and the cells of each row."""
    sheet, needed = open_table(path), columns.needed
    with located(path):
        if not sheet.names:
            raise InputError("no column named deal; give a store, or a file from --out")
        command = next((name for name in needed if needed[name][0] in sheet.names), None)
        if command is None:
            raise InputError(f"these are not the rows of {' or '.join(needed)}")
        for name in needed[command]:
            if sheet.names.count(name) != 1:
                raise InputError(f"it needs exactly one column named {name}")
        settings, line = _settings_among(sheet.names, columns), 0
        has_bots = "contents" in map(unnumbered, settings)
        for line, row in sheet.rows():
            with located(f"{sheet.unit} {line}"):
                cells = tuple((name, row[name]) for name in settings)
                if has_bots and has_unversioned_bot(row):
                    cells += (("file", str(path)),)
                take(
                    command, _facts(cells, columns.settings, columns.numbers, columns.switches), row
                )
        if not line:
            raise InputError("there are no rows")
        if line == _ROWS_IN_A_SHEET and isinstance(sheet, Sheet):
            raise InputError("it ends where a sheet does, so a spreadsheet has cut it short")


def _settings_among(names: Sequence[str], columns: Columns) -> list[str]:
    """Those that we know, and any strange column among them, which a later release may write."""
    known = [at for at, name in enumerate(names) if unnumbered(name) in columns.settings]
    between = names[known[0] : known[-1] + 1]
    return [name for name in between if name and unnumbered(name) not in columns.results]


def one_of(row: CsvRow, column: str, choices: Sequence[str]) -> str:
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


def labels(runs: Sequence[Facts]) -> Iterator[str]:
    """Each run's solver or players, with whatever else sets it apart from the others."""
    for (_, name), *settings in runs:
        namesakes = [dict(other) for other in runs if other[0][1] == name]
        differences = []
        for key, text in settings:
            rivals = runs if key in ("rules", "tariff") else map(dict.items, namesakes)
            shared = set.intersection(*(set(dict(run).get(key, "").split()) for run in rivals))
            differences += [
                w if "=" in w else f"{key} {w}" for w in text.split() if w not in shared
            ]
        yield ", ".join([name, *differences])


def describe_span(count: int, lowest: int, highest: int) -> str:
    if count == highest - lowest + 1:
        return f"{count:,}, from {lowest:,} to {highest:,}"
    return (
        f"{count:,} of those from {lowest:,} to {highest:,}. The intervals speak of all deals only"
        " if the others were not left out for their result."
    )


def unnumbered(name: str) -> str:
    """`weights` for `weights_2`, which a comparison writes for its second entry."""
    return re.sub(r"_\d+$", "", name)


@lru_cache(maxsize=256)
def _facts(
    cells: Facts, known: tuple[str, ...], numbers: tuple[str, ...], switches: tuple[str, ...]
) -> Facts:
    def place(cell: tuple[str, str]) -> tuple[int, str]:
        name = unnumbered(cell[0])
        return known.index(name) if name in known else len(known), cell[0]

    facts = []
    for name, text in sorted(cells, key=place):
        with located(name):
            if not text and unnumbered(name) in known:
                raise InputError("it is empty")
            if name in numbers:  # a seed is a name, and no amount
                text = format(parse_whole_cell(text), "" if name == "seed" else ",")
            else:
                text = as_setting(text)
        text = _TRUTHS.get(text, text)
        if text:
            facts.append((name, _BITS.get(text, text) if name in switches else text))
    return tuple(facts)


_NAMING = ("solver", "player", "players", "field")
SHARED_TERMS = {
    "rules": "the variants in force",
    "contents": "a fingerprint of your own players' files",
    "seed": "fixes the random choices of players and solvers, and never changes the deals",
    "picked": "whether the deals were chosen one by one, and so may be untypical",
    "code": "a fingerprint of the program and the data behind the result",
    "version": "the release of the program",
}


def explained(runs: Iterable[Facts], terms: Mapping[str, str]) -> dict[str, str]:
    """Those of the terms that the runs have, after any players of the user's own."""
    used, own = set(), {}
    for setting, text in (fact for facts in runs for fact in facts):
        used |= {unnumbered(setting), *(text.split() if setting == "rules" else ())}
        for name in text.split(",") if setting in _NAMING else ():
            kind, _, file = name.partition(":")
            used.add(kind)
            if ".py:" in name.lower():
                own[name] = "a player of your own, in Python"
            elif kind in terms and file:
                own[name] = f"{kind}, with a file of your own"
            elif name.lower().endswith(".toml"):
                own[name] = "a player with thresholds of your own"
    return own | {term: words for term, words in terms.items() if term in used}
