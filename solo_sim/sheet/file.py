"""Reading a score sheet: perhaps a title, then the players, then a game on each line."""

import csv
import re
from textwrap import shorten
from typing import NamedTuple

from dealkit.errors import InputError, located
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import Outcome, Tariff
from solo_sim.sheet.game_line import is_a_game, parse_game_line, plain_words, tells_a_result
from solo_sim.sheet.score import Score, Table

_SEPARATORS = "\t;,|"
_PLAYERS = re.compile(rf"(?:players|spieler(?:innen)?)\s*[:{_SEPARATORS}](.*)", re.IGNORECASE)
_EXAMPLE = "players: Nord, Ost, Süd, West"
_MOST_FAULTS_NAMED = 5
_NUMBER_AFTER_A_HASH = re.compile(r'^[\s"]*#\s*[0-9]+[.):]?')  # "#1 Ost solo" is no note


class Sheet(NamedTuple):
    title: str
    names: list[str]  # of all who played
    games: list[tuple[Table, Outcome]]

    def score(self, tariff: Tariff) -> Score:
        score = Score(self.names, tariff)
        for table, outcome in self.games:
            score.add(table, outcome)
        return score


def parse_sheet(text: str) -> Sheet:
    """Raises InputError, which names the lines that are wrong."""
    titles: dict[int, str] = {}  # by line
    names: dict[str, str] = {}  # each as first written, by its plain words
    table: Table = []
    games, faults = [], []
    for number, written in enumerate(text.split("\n"), 1):
        with located(f"line {number}"):
            numbered = _NUMBER_AFTER_A_HASH.sub("", written)
            line = _as_typed(numbered if is_a_game(numbered, table) else written)
            if players := _PLAYERS.fullmatch(line):
                table = [names.setdefault(_key(name), name) for name in _parse_names(players[1])]
            elif not table and tells_a_result(line):
                raise InputError(
                    f"a game needs a line above it such as {_EXAMPLE}; a note starts with #"
                )
        if players or not line.strip("-=_*"):
            continue
        if not table:
            titles[number] = line
            continue
        try:
            games.append((table, parse_game_line(line, table)))
        except InputError as error:
            faults.append(f"line {number} ({shorten(line, 60, placeholder=' …')}): {error}")
    for number, title in titles.items():
        if is_a_game(title, list(names.values())):
            faults.append(f"line {number}: a game needs the players' line above it")
    if faults:
        more = [f"and {len(faults) - _MOST_FAULTS_NAMED} more"] * (len(faults) > _MOST_FAULTS_NAMED)
        raise InputError("; ".join(faults[:_MOST_FAULTS_NAMED] + more))
    if not table:
        raise InputError(f"it names no players: start with a line such as {_EXAMPLE}")
    return Sheet(" ".join(titles.values()), list(names.values()), games)


def _as_typed(line: str) -> str:
    """The line without its comment, and the quotes and empty cells that a spreadsheet adds."""
    separator = next((mark for mark in _SEPARATORS if mark in line), ",")
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(str(error)) from None
    uncommented = separator.join(cells).partition("#")[0]
    return uncommented.strip().strip(f"{_SEPARATORS} ")


def _parse_names(text: str) -> list[str]:
    has_separators = any(mark in text for mark in _SEPARATORS)
    loosely = rf"[{_SEPARATORS}]|\s(?:and|und)\s" if has_separators else r"\s"
    for between in [*map(re.escape, _SEPARATORS), loosely]:
        parts = (re.sub(r'^"(.*)"$', r"\1", part.strip()) for part in re.split(between, text))
        names = [" ".join(part.split()) for part in parts if plain_words(part)]
        if len(names) == len(SEATS):
            break
    else:
        raise InputError(
            f"a table has four players, not {len(names)}: put commas between them,"
            " and write a new players line when someone else sits in"
        )
    keys = list(map(_key, names))
    for name, key in zip(names, keys, strict=True):
        if keys.count(key) > 1:
            raise InputError(f"two players are named {name}")
    return names


def _key(name: str) -> str:
    return " ".join(plain_words(name))
