"""Telling runs apart by their settings, whether they come from a CSV or a store."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from dealkit.batch.export import format_setting
from dealkit.errors import InputError, located
from dealkit.spreadsheets import Sheet, parse_whole_cell
from dealkit.textfiles import read_text

Facts = tuple[tuple[str, str], ...]  # a run's settings as text, in the order of `_SETTINGS`
CsvRow = dict[str, str]

_SETTINGS = (
    *("solver", "player", "players", "field", "rules", "tariff", "weights", "contents"),
    *("budget", "shorten", "effort", "seed", "version"),
)
_NUMBERS = ("budget", "effort", "seed")
_TRUTHS = {"true": "yes", "wahr": "yes", "1": "yes", "false": "no", "falsch": "no", "0": "no"}
_ROWS_IN_A_SHEET = 1_048_576


def facts_of(settings: Mapping[str, object]) -> Facts:
    texts = {name: format_setting(value) for name, value in settings.items()}
    return _facts(tuple((name, text) for name, text in texts.items() if _is_setting(name)))


def read_csv(
    path: Path, kinds: Mapping[str, Sequence[str]], take: Callable[[str, Facts, CsvRow], None]
) -> None:
    """`kinds` has the columns of each command's rows, with the one that tells it apart first."""
    text = read_text(path, megabytes=None)
    with located(path):
        sheet = Sheet(text)
        if not sheet.names:
            raise InputError("no column named deal; give a store, or a file from --out")
        kind = next((kind for kind, columns in kinds.items() if columns[0] in sheet.names), None)
        if kind is None:
            raise InputError(f"these are not the rows of {' or '.join(kinds)}")
        for name in kinds[kind]:
            if sheet.names.count(name) != 1:
                raise InputError(f"it needs exactly one column named {name}")
        settings, line = [name for name in sheet.names if _is_setting(name)], 0
        for line, row in sheet.rows():
            with located(f"line {line}"):
                take(kind, _facts(tuple((name, row[name]) for name in settings)), row)
        if not line:
            raise InputError("there are no rows")
        if line == _ROWS_IN_A_SHEET:
            raise InputError("it ends where a sheet does, so a spreadsheet has cut it short")


def whole(row: CsvRow, column: str, allowed: range) -> int:
    try:
        number = parse_whole_cell(row[column])
    except InputError as error:
        raise InputError(f"{column}: {error}") from None
    if number not in allowed:
        raise InputError(f"{column}: {number} is not between {allowed[0]:,} and {allowed[-1]:,}")
    return number


def one_of(row: CsvRow, column: str, choices: Sequence[str]) -> str:
    for choice in choices:
        if row[column].lower() == choice.lower():
            return choice
    raise InputError(f"{column}: {row[column]!r} is not one of {', '.join(choices)}")


def as_setting(cell: str) -> str:
    """Spacing makes no difference, nor does letter case outside the name of a file."""
    text = " ".join(as_written(cell).split())
    return text if re.search("[.:]", text) else text.lower()


def as_written(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from taking it for a formula."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def labels(runs: Sequence[Facts]) -> Iterator[str]:
    """Each run's solver or players, with whatever else sets it apart from the others."""
    for (_, name), *settings in runs:
        namesakes = [dict(other) for other in runs if other[0][1] == name]
        differences = []
        for key, text in settings:
            rivals = runs if key == "rules" else map(dict.items, namesakes)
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


def _is_setting(name: str) -> bool:
    return name in _SETTINGS or re.fullmatch(r"(weights|contents)_\d+", name) is not None


@lru_cache(maxsize=256)
def _facts(cells: Facts) -> Facts:
    facts = []
    for name, text in sorted(cells, key=lambda c: (_SETTINGS.index(c[0].partition("_")[0]), c[0])):
        with located(name):
            if not text:
                raise InputError("it is empty")
            text = f"{parse_whole_cell(text):,}" if name in _NUMBERS else as_setting(text)
        facts.append((name, _TRUTHS.get(text, text) if name == "shorten" else text))
    return tuple(facts)
