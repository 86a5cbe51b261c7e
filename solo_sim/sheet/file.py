"""Reading a score sheet: perhaps a title, then the players, then a game on each line."""

import csv
import re
from collections.abc import Iterable
from itertools import islice
from textwrap import shorten
from typing import NamedTuple

from dealkit.errors import InputError, located
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import DEFAULT_TARIFF, Outcome, Tariff, parse_tariff
from solo_sim.sheet.game_line import is_a_game, parse_game_line, plain_words, tells_a_result
from solo_sim.sheet.score import Score, SeatedNames
from solo_sim.sheet.spreadsheet import SheetRow, are_headings, names_in_headings, read_row

_SEPARATORS = "\t;,|"
_PLAYERS = re.compile(rf"(?:players|spieler(?:innen)?)\s*[:{_SEPARATORS}](.*)", re.IGNORECASE)
_EXAMPLE = "players: Nord, Ost, Süd, West"
MOST_PLAYERS = 5
_MOST_FAULTS_NAMED = 30
_NUMBER_AFTER_A_HASH = re.compile(r'^[\s"]*#\s*[0-9]+[.):]?')  # "#1 Ost solo" is no note


class Sheet(NamedTuple):
    title: str
    names: list[str]  # of all who played
    games: list[tuple[SeatedNames, Outcome, str]]  # each with its note
    notes: dict[int, list[str]]  # on lines of their own, by the number of games above them

    def score(self, tariff: Tariff) -> Score:
        score = Score(self.names, tariff)
        for game in self.games:
            score.add(*game)
        return score


def parse_sheet(text: str, tariff: Tariff = DEFAULT_TARIFF) -> Sheet:
    """Raises InputError, which names the lines that are wrong."""
    reader = _Reader(tariff)
    lines = text.split("\n")
    for number, written in enumerate(lines, 1):
        with located(f"line {number}"):
            reader.read(number, written, islice(lines, number, None))
    return reader.sheet()


class _Reader:
    def __init__(self, tariff: Tariff) -> None:
        self._tariff = tariff
        self._dealt = 0  # games since the players' line
        self._titles: dict[int, str] = {}  # by line
        self._names: dict[str, str] = {}  # each as first written, by its plain words
        self._table: SeatedNames = []
        self._headings: list[str] = []
        self._separator = ""  # of the headings
        self._games: list[tuple[SeatedNames, Outcome, str]] = []
        self._notes: dict[int, list[str]] = {}
        self._faults: list[str] = []

    def read(self, number: int, written: str, below: Iterable[str]) -> None:
        numbered = _NUMBER_AFTER_A_HASH.sub("", written)
        typed = numbered if is_a_game(numbered, self._table) else written
        line, _, note = (
            part.strip().strip(f"{_SEPARATORS} ") for part in _as_typed(typed).partition("#")
        )
        if are_headings(_cells(written)):
            self._take_headings(written, below)
        elif players := _PLAYERS.fullmatch(line):
            self._seat(_parse_names(players[1]))
        elif self._headings and (line.strip("-=_*") or any(_cells(written, self._separator)[1:])):
            self._take_row(number, read_row(self._headings, _cells(written, self._separator)))
            return
        elif not line.strip("-=_*"):
            pass
        elif self._table:
            self._take_game(number, line, note)
            return
        elif tells_a_result(line):
            raise InputError(
                f"a game needs a line above it such as {_EXAMPLE}; a note starts with #"
            )
        else:
            self._titles[number] = line
        if note:
            self._notes.setdefault(len(self._games), []).append(note)

    def sheet(self) -> Sheet:
        names = list(self._names.values())
        faults = self._faults
        for number, title in self._titles.items():
            if is_a_game(title, names):
                faults.append(f"line {number}: a game needs the players' line above it")
        if faults:
            raise InputError(_list_of_faults(faults))
        if not self._table:
            raise InputError(f"it names no players: start with a line such as {_EXAMPLE}")
        return Sheet(" ".join(self._titles.values()), names, self._games, self._notes)

    def _seat(self, names: list[str]) -> None:
        self._table = [self._names.setdefault(_key(name), name) for name in names]
        self._dealt = 0

    def _take_headings(self, written: str, below: Iterable[str]) -> None:
        """Without a players' line, the names are in our own headings, or are the four that play."""
        self._separator = _separator_of(written)
        self._headings = [cell.strip() for cell in _cells(written)]
        exported = names_in_headings(self._headings)
        if len(exported) >= len(SEATS) and not set(map(_key, exported)) <= self._names.keys():
            self._seat(exported)
        elif not self._table:
            rows = (read_row(self._headings, _cells(line, self._separator)) for line in below)
            named = {_key(name): name for row in rows for name in row.players}
            if len(named) != len(SEATS):
                raise InputError(
                    f"the games name {len(named)} players: put a line such as {_EXAMPLE} above"
                )
            self._seat(list(named.values()))

    def _take_row(self, number: int, row: SheetRow) -> None:
        if row.tariff and parse_tariff(row.tariff) != self._tariff:
            raise InputError(f"it was scored under the tariff {row.tariff}: give that as --tariff")
        if row.line:
            # A declarer's pay may come to nothing, as when the knock makes up for a lost game.
            keys = set(map(_key, [*row.paid, *row.players]))
            table = [name for key, name in self._names.items() if key in keys]
            self._take_game(number, row.line, row.note, table if len(table) == len(SEATS) else None)

    def _take_game(
        self, number: int, line: str, note: str, known: SeatedNames | None = None
    ) -> None:
        """Of five, the first deals the first game and sits it out, and so on round the table."""
        table = known or self._table
        dealer = table[self._dealt % len(table)] if len(table) > len(SEATS) else None
        self._dealt += 1
        try:
            if len(table) > MOST_PLAYERS:
                raise InputError("it does not say which four played: put a players line above it")
            outcome = parse_game_line(line, table, dealer)
        except InputError as error:
            self._faults.append(f"line {number} ({shorten(line, 60, placeholder=' …')}): {error}")
        else:
            self._games.append(([name for name in table if name != dealer], outcome, note))


def _list_of_faults(faults: list[str]) -> str:
    if len(faults) == 1:
        return faults[0]
    lines = [f"{len(faults)} lines cannot be read:", *faults[:_MOST_FAULTS_NAMED]]
    if len(faults) > _MOST_FAULTS_NAMED:
        lines.append(f"and {len(faults) - _MOST_FAULTS_NAMED} more")
    return "\n  ".join(lines)


def _as_typed(line: str) -> str:
    """The line without the quotes that a spreadsheet adds."""
    return _separator_of(line).join(_cells(line))


def _separator_of(line: str) -> str:
    return next((mark for mark in _SEPARATORS if mark in line), ",")


def _cells(line: str, separator: str = "") -> list[str]:
    try:
        return next(
            csv.reader([line], delimiter=separator or _separator_of(line), skipinitialspace=True)
        )
    except csv.Error as error:
        raise InputError(str(error)) from None


def _parse_names(text: str) -> list[str]:
    has_separators = any(mark in text for mark in _SEPARATORS)
    loosely = rf"[{_SEPARATORS}]|\s(?:and|und)\s" if has_separators else r"\s"
    for between in [*map(re.escape, _SEPARATORS), loosely]:
        parts = (re.sub(r'^"(.*)"$', r"\1", part.strip()) for part in re.split(between, text))
        names = [" ".join(part.split()) for part in parts if plain_words(part)]
        if len(SEATS) <= len(names) <= MOST_PLAYERS:
            break
    else:
        raise InputError(
            f"a table has four or five players, not {len(names)}: put commas between them,"
            " and write a new players line when someone else sits in"
        )
    keys = list(map(_key, names))
    for name, key in zip(names, keys, strict=True):
        if keys.count(key) > 1:
            raise InputError(f"two players are named {name}")
    return names


def _key(name: str) -> str:
    return " ".join(plain_words(name))
