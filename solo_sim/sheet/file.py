"""Reading a score sheet: perhaps a title, then the players, then a game on each line."""

import csv
import re
from collections.abc import Iterator
from functools import cached_property
from textwrap import shorten
from typing import NamedTuple

from dealkit.cards import can_read, fold
from dealkit.errors import InputError
from dealkit.prose import counted
from solo_sim.plain.cards import SEATS
from solo_sim.plain.language import ENGLISH, BilingualError, Language
from solo_sim.plain.settlement import DEFAULT_TARIFF, Outcome, Tariff, parse_tariff
from solo_sim.sheet.game_line import (
    is_a_game,
    is_a_whole_game,
    parse_game_line,
    tells_a_result,
    tells_of_a_game,
)
from solo_sim.sheet.score import Score, SeatedNames
from solo_sim.sheet.shorthand import plain_words
from solo_sim.sheet.spreadsheet import SheetRow, are_headings, names_in_headings, read_row

_SEPARATORS = "\t;,|"
_PLAYERS = re.compile(rf"(?:players|spieler(?:innen)?)\s*[:{_SEPARATORS}](.*)", re.IGNORECASE)
_EXAMPLE = "players: Nord, Ost, Süd, West"
_GERMAN_EXAMPLE = "„Spieler: Nord, Ost, Süd, West“"
_RULING = "-=_*"
_LIKE_A_NAME = re.compile(r"[^\W\d](?:[^\W\d]|[ .'-])*")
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


def parse_sheet(text: str, tariff: Tariff = DEFAULT_TARIFF, say: Language = ENGLISH) -> Sheet:
    """Raises InputError, which names the lines that are wrong."""
    lines = text.split("\n")
    reader = _Reader(lines, tariff, say)
    for number, written in enumerate(lines, 1):
        try:
            reader.read(number, written)
        except InputError as error:
            raise InputError(f"{say('line', 'Zeile')} {number}: {say.cause(error)}") from None
    return reader.sheet()


class _Reader:
    def __init__(self, lines: list[str], tariff: Tariff, say: Language) -> None:
        self._lines = lines
        self._tariff = tariff
        self._say = say
        self._dealt = 0  # games since the players' line
        self._titles: dict[int, str] = {}  # by line
        self._names: dict[str, str] = {}  # each as first written, by its plain words
        self._table: SeatedNames = []
        self._headings: list[str] = []
        self._separator = ""  # of the headings
        self._games: list[tuple[SeatedNames, Outcome, str]] = []
        self._notes: dict[int, list[str]] = {}
        self._faults: list[str] = []

    def read(self, number: int, written: str) -> None:
        line, note = _line_and_note(written, self._table)
        if are_headings(_cells(written)):
            self._take_headings(number, written)
        elif players := _PLAYERS.fullmatch(line):
            self._seat(_parse_names(players[1]))
        elif self._headings and (line.strip(_RULING) or any(_cells(written, self._separator)[1:])):
            self._take_row(number, read_row(self._headings, _cells(written, self._separator)))
            return
        elif not line.strip(_RULING):
            pass
        elif (names := self._bare_names(line)) and self._has_a_game_next(number, names):
            self._seat(names)
        elif self._table:
            self._take_game(number, line, note)
            return
        elif tells_a_result(line):
            raise BilingualError(
                f"a game needs a line above it such as {_EXAMPLE}; a note starts with #",
                f"Vor dem ersten Spiel fehlt eine Zeile wie {_GERMAN_EXAMPLE}. Notizen beginnen"
                " mit #",
            )
        else:
            self._titles[number] = line
        if note:
            self._notes.setdefault(len(self._games), []).append(note)

    def sheet(self) -> Sheet:
        names = list(self._names.values())
        faults = self._faults
        say = self._say
        for number, title in self._titles.items():
            if is_a_game(title, names):
                faults.append(
                    say(
                        f"line {number}: a game needs the players' line above it",
                        f"Zeile {number}: Die Zeile mit den Spielern muss vor diesem Spiel stehen",
                    )
                )
        if faults:
            raise InputError(_list_of_faults(faults, say))
        if not self._table:
            raise InputError(
                say(
                    f"it names no players: start with a line such as {_EXAMPLE}",
                    f"Die Spieler fehlen: Beginne mit einer Zeile wie {_GERMAN_EXAMPLE}",
                )
            )
        return Sheet(" ".join(self._titles.values()), names, self._games, self._notes)

    def _seat(self, names: list[str]) -> None:
        self._table = [self._names.setdefault(_key(name), name) for name in names]
        self._dealt = 0

    def _below(self, number: int) -> Iterator[str]:
        return (self._lines[index] for index in range(number, len(self._lines)))

    def _bare_names(self, line: str) -> list[str]:
        """The names on a line that lacks `players:`, unless it may be a title or a remark."""
        if not can_read(_parse_names, line) or tells_of_a_game(line):
            return []
        names = _parse_names(line)
        if all(_key(name) in self._names or self._plays(name) for name in names):
            return names
        # A stray word beside four names would be a fifth player, and change who sits out.
        is_a_list = any(mark in line for mark in _SEPARATORS) or line.istitle() or line.isupper()
        are_four = len(names) == len(SEATS) and all(map(_LIKE_A_NAME.fullmatch, names))
        return names if is_a_list and are_four and not self._table else []

    def _plays(self, name: str) -> bool:
        return set(re.findall(r"\w+", fold(name))) <= self._words_in_games

    @cached_property
    def _words_in_games(self) -> set[str]:
        lines = (_NUMBER_AFTER_A_HASH.sub("", line).partition("#")[0] for line in self._lines)
        games = (line for line in lines if tells_of_a_game(line))
        return {word for line in games for word in re.findall(r"\w+", fold(line))}

    def _has_a_game_next(self, number: int, names: list[str]) -> bool:
        lines = (_line_and_note(written, names)[0] for written in self._below(number))
        return is_a_whole_game(next((line for line in lines if line.strip(_RULING)), ""), names)

    def _take_headings(self, number: int, written: str) -> None:
        """Without a players' line, the names are in our own headings, or are the four that play."""
        self._separator = _separator_of(written)
        self._headings = [cell.strip() for cell in _cells(written)]
        exported = names_in_headings(self._headings)
        if len(exported) >= len(SEATS) and not set(map(_key, exported)) <= self._names.keys():
            self._seat(exported)
        elif not self._table:
            rows = (
                read_row(self._headings, _cells(line, self._separator))
                for line in self._below(number)
            )
            named = {_key(name): name for row in rows for name in row.players}
            if len(named) == len(SEATS):
                self._seat(list(named.values()))
            elif self._titles and (names := self._bare_names(self._titles.popitem()[1])):
                self._seat(names)
            else:
                raise BilingualError(
                    f"the games name {counted(len(named), 'player')}: put a line such as"
                    f" {_EXAMPLE} above",
                    f"Die Spiele enthalten {len(named)} Namen statt 4: Schreib"
                    f" eine Zeile wie {_GERMAN_EXAMPLE} darüber",
                )

    def _take_row(self, number: int, row: SheetRow) -> None:
        if row.tariff and not can_read(parse_tariff, row.tariff):
            raise BilingualError(
                f"{row.tariff!r} is not a tariff: write default, or as in solo=4 tou=10",
                f"„{row.tariff}“ ist kein Tarif: Schreib „default“ oder etwa „solo=4 tou=10“",
            )
        if row.tariff and parse_tariff(row.tariff) != self._tariff:
            raise BilingualError(
                f"it was scored under the tariff {row.tariff}: give that as --tariff",
                f"Dieses Spiel wurde nach dem Tarif „{row.tariff}“ abgerechnet: Gib ihn mit"
                " --tariff an",
            )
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
                raise BilingualError(
                    "it does not say which four played: put a players line above it",
                    f"Es ist unklar, welche vier gespielt haben: Schreib eine Zeile wie"
                    f" {_GERMAN_EXAMPLE} darüber",
                )
            outcome = parse_game_line(line, table, dealer)
        except InputError as error:
            place = f"{self._say('line', 'Zeile')} {number} ({shorten(line, 60, placeholder=' …')})"
            self._faults.append(f"{place}: {self._say.cause(error)}")
        else:
            self._games.append(([name for name in table if name != dealer], outcome, note))


def _list_of_faults(faults: list[str], say: Language) -> str:
    count = len(faults)
    if count == 1:
        return faults[0]
    lines = [say(f"{count} lines cannot be read:", f"{count} Zeilen sind unklar:")]
    lines += faults[:_MOST_FAULTS_NAMED]
    if (more := count - _MOST_FAULTS_NAMED) > 0:
        lines.append(say(f"and {more} more", f"und {more} weitere"))
    return "\n  ".join(lines)


def _line_and_note(written: str, table: SeatedNames) -> tuple[str, str]:
    numbered = _NUMBER_AFTER_A_HASH.sub("", written)
    typed = numbered if numbered != written and is_a_game(numbered, table) else written
    line, _, note = (
        part.strip().strip(f"{_SEPARATORS} ") for part in _as_typed(typed).partition("#")
    )
    return line, note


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
        raise BilingualError(
            str(error), "Die Zeile lässt sich nicht in Spalten aufteilen"
        ) from None


def _parse_names(text: str) -> list[str]:
    has_separators = any(mark in text for mark in _SEPARATORS)
    loosely = rf"[{_SEPARATORS}]|\s(?:and|und)\s" if has_separators else r"\s"
    for between in [*map(re.escape, _SEPARATORS), loosely]:
        parts = (re.sub(r'^"(.*)"$', r"\1", part.strip()) for part in re.split(between, text))
        names = [" ".join(part.split()) for part in parts if plain_words(part)]
        if len(SEATS) <= len(names) <= MOST_PLAYERS:
            break
    else:
        raise BilingualError(
            f"a table has four or five players, not {len(names)}: put commas between them,"
            " and write a new players line when someone else sits in",
            f"Am Tisch sitzen vier oder fünf Spieler, nicht {len(names)}: Trenne die Namen mit"
            " Kommas. Bei einem Spielerwechsel schreib eine neue Zeile mit „Spieler:“",
        )
    keys = list(map(_key, names))
    for name, key in zip(names, keys, strict=True):
        if keys.count(key) > 1:
            raise BilingualError(f"two players are named {name}", f"Zwei Spieler heißen {name}")
    return names


def _key(name: str) -> str:
    return " ".join(plain_words(name))
