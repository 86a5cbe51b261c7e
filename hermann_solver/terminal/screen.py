"""Fitting the board and the text under it into the window."""

import shutil
import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from dealkit.cards import Card, card_with_symbol
from dealkit.console import Console
from hermann_solver.plain.engine import goes_on
from hermann_solver.plain.position import COLUMNS, PACK, Column, Position

CELL = 7  # the width of a column, which has room for 10♠-2♠
FACE_DOWN = "##"


class Message(NamedTuple):
    text: str
    may_wrap: bool = True  # a command that is to be copied may not


class Screen:
    """It holds messages back until the next question, as the board gets the rows they leave."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._held: list[Message] = []

    def say(self, text: str, may_wrap: bool = True) -> None:
        self._held.append(Message(text, may_wrap))

    def ask(self, question: str, position: Position | None = None) -> str:
        """The line that is typed. With a position, its board is shown meanwhile."""
        self.show(position)
        return self._console.ask(question)

    def show(self, position: Position | None = None) -> None:
        width, height = shutil.get_terminal_size()
        for line in screenful(self._held, position, width, height):
            self._console.say(line)
        self._held.clear()

    def drop_messages(self) -> None:
        self._held.clear()


def draw(position: Position, rows: int) -> list[str]:
    """Columns that are too long are folded. No game makes one that needs over seven rows."""
    pile = "empty"
    if position.pile:
        pile = f"{card_with_symbol(position.pile[-1])} ({len(position.pile)} of {len(PACK)})"
    aces = " ".join(map(card_with_symbol, position.aces)) or "none"
    head = [
        f"Pile: {pile}    Aces: {aces}    Stock: {len(position.stock)}",
        "".join(f"{number:>{CELL}}" for number in range(1, COLUMNS + 1)),
        "---".rjust(CELL) * COLUMNS,
    ]
    columns = [_cells(column, rows - len(head)) for column in position.columns]
    return head + [
        "".join(cell.rjust(CELL) for cell in row).rstrip()
        for row in zip_longest(*columns, fillvalue="")
    ]


def _cells(column: Column, rows: int) -> list[str]:
    """The face-down cards fold first, and then the runs, from the longest."""
    runs = [list(map(card_with_symbol, run)) for run in _runs(column.up)]
    parts = [[FACE_DOWN] * len(column.down), *runs]
    folds = [f"{len(column.down)}x{FACE_DOWN}", *(f"{run[0]}-{run[-1]}" for run in runs)]
    for index in sorted(range(len(parts)), key=lambda index: (index > 0, -len(parts[index]))):
        if sum(map(len, parts)) > rows and len(parts[index]) > 1:
            parts[index] = [folds[index]]
    return [cell for part in parts for cell in part]


def _runs(cards: list[Card]) -> list[list[Card]]:
    runs: list[list[Card]] = []
    for card in cards:
        if runs and goes_on(card, runs[-1][-1]):
            runs[-1].append(card)
        else:
            runs.append([card])
    return runs


def screenful(
    said: Sequence[Message], position: Position | None, width: int, height: int
) -> list[str]:
    """The lines before a prompt. Earlier texts that leave the board no room go above it."""
    texts = [wrapped(text, width) if may_wrap else [text] for text, may_wrap in said]
    if position is None:
        return _joined(texts)
    above = []
    least = len(draw(position, 0))

    def room() -> int:
        rows = sum(max(len(line) - 1, 0) // width + 1 for line in _joined(texts))
        return height - rows - 2  # a gap, and the prompt

    while len(texts) > 1 and room() < least:
        above += texts.pop(0)
    return [*above, "", *draw(position, room()), "", *_joined(texts)]


def wrapped(text: str, width: int) -> list[str]:
    """Broken at words. A line's indent holds for all its parts."""
    lines = []
    for line in text.split("\n"):
        indent = line[: len(line) - len(line.lstrip())]
        parts = textwrap.wrap(
            line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )
        lines += parts or [""]
    return lines


def _joined(texts: Iterable[list[str]]) -> list[str]:
    return [line for text in texts for line in text]
