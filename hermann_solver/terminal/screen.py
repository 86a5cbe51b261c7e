"""Drawing a position, and writing advice."""

import os
import textwrap
from itertools import zip_longest

import click

from dealkit.cards import Card
from dealkit.stats.formatting import format_interval
from dealkit.stats.intervals import Estimate
from hermann_solver.advice.hints import Advice
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.position import COLUMNS, PACK, Position
from hermann_solver.plain.words import card_in_words

WIDTH = 5
FACE_DOWN = "##".rjust(WIDTH)
MOVES_IN_WORDS = 12  # the rest of a longer plan is given in short

NO_WAY_FORWARD = "There is no way forward: no line of play turns a card, deals or wins."


def draw(position: Position) -> str:
    pile = (
        f"{_card(position.pile[-1], 0)} ({len(position.pile)} of {len(PACK)})"
        if position.pile
        else "empty"
    )
    aces = " ".join(_card(ace, 0) for ace in position.aces) or "none"
    columns = [
        [FACE_DOWN] * len(column.down) + [_card(card, WIDTH) for card in column.up]
        for column in position.columns
    ]
    lines = [
        f"Pile: {pile}    Aces: {aces}    Stock: {len(position.stock)}",
        "",
        "".join(f"{number:>{WIDTH}}" for number in range(1, COLUMNS + 1)),
        "  ---" * COLUMNS,
        *("".join(row).rstrip() for row in zip_longest(*columns, fillvalue=" " * WIDTH)),
    ]
    return "\n".join(lines)


def _card(card: Card, width: int) -> str:
    text = card_in_words(card).rjust(width)
    # Black cards keep the terminal's own colour, which shows on any background.
    return click.style(text, fg="red") if card.is_red and not os.environ.get("NO_COLOR") else text


def format_advice(advice: Advice) -> str:
    if advice.is_hopeless:
        return NO_WAY_FORWARD
    if not advice.options:
        return "The search found no plan, but could not rule one out."
    paragraphs = []
    for number, (plan, words, chance) in enumerate(advice.options, 1):
        lines = [f"{words[0]}  ({plan[0]})", *(f"then {move}" for move in words[1:MOVES_IN_WORDS])]
        if plan[MOVES_IN_WORDS:]:
            rest = "then " + format_line(plan[MOVES_IN_WORDS:])
            lines += textwrap.wrap(rest, width=76, break_on_hyphens=False)
        lines.append(_chance_in_words(chance))
        paragraphs.append(f"{number}. " + "\n   ".join(lines))
    return "\n\n".join(paragraphs)


def _chance_in_words(chance: Estimate) -> str:
    if not chance.n:
        return "This wins."
    interval = format_interval(chance, 100, digits=0, unit="%")
    return f"Chance of winning: about {chance.value:.0%} ({interval}, from {chance.n} rollouts)"
