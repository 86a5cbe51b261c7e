"""Moves and their written form: `5D:7-6`, `QH:9-pile` and `deal`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from dealkit.cards import Card, parse_card, phrases, without_numbering, words
from dealkit.errors import InputError, located
from hermann_solver.plain.position import COLUMNS

PILE = COLUMNS


class Shift(NamedTuple):
    """The run that starts with `card` goes to a column or to `PILE`. Columns count from 0."""

    card: Card
    source: int
    target: int

    def __str__(self) -> str:
        target = "pile" if self.target == PILE else self.target + 1
        return f"{self.card}:{self.source + 1}-{target}"


class DealFromStock:
    def __str__(self) -> str:
        return "deal"


DEAL = DealFromStock()
Move = Shift | DealFromStock

_SHIFT = re.compile(r"(.+):(10|[1-9])-(10|[1-9]|pile)")


def parse_move(text: str) -> Move:
    if text.lower() == "deal":
        return DEAL
    match = _SHIFT.fullmatch(text.lower())
    if not match:
        raise InputError(f"{text!r} is not a move: write 5D:7-6, QH:9-pile or deal")
    card, source, target = match.groups()
    return Shift(parse_card(card), int(source) - 1, PILE if target == "pile" else int(target) - 1)


def parse_line(text: str) -> list[Move]:
    """Moves in full. Those in shorthand can be read only with their position."""
    line = []
    for number, phrase in enumerate(phrases(words(without_numbering(text)), parse_move), 1):
        with located(f"move {number}"):
            line.append(parse_move(phrase))
    return line


def format_line(line: Iterable[Move]) -> str:
    return " ".join(map(str, line))
