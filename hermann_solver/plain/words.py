"""Cards and moves as a person says them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from dealkit.cards import RANKS, SUITS, Card, card_with_symbol
from hermann_solver.plain.engine import owed_moves, refusal, whole_run
from hermann_solver.plain.moves import PILE, Move, Shift
from hermann_solver.plain.position import COLUMNS, Position


class Happening(NamedTuple):
    kind: Literal["turned", "set aside", "started the pile", "piled"]
    card: Card
    column: int | None  # None for an Ace from the reserve


def happenings(before: Position, move: Move, after: Position) -> Iterator[Happening]:
    """In the order of the rules."""
    for index, cards in _uncovered(before, move).items():
        column = after.columns[index]
        face_down = len(before.columns[index].down)
        left = len(column.down) + len(column.up)
        for depth in reversed(range(max(left - 1, 0), len(cards))):
            card = cards[depth]
            if depth < face_down:
                yield Happening("turned", card, index)
            if depth >= left:
                if card.rank == "A":
                    yield Happening("set aside", card, index)
                else:
                    yield Happening("started the pile", card, index)
    if len(after.pile) > len(before.pile) and after.pile[-1].rank == "A":
        yield Happening("piled", after.pile[-1], None)


def cards_moved(before: Position, move: Shift) -> int:
    return before.columns[move.source].up[::-1].index(move.card) + 1


def _uncovered(before: Position, move: Move) -> dict[int, list[Card]]:
    """The columns in which something may happen, as the move alone leaves them."""
    columns = [column.down + column.up for column in before.columns]
    if isinstance(move, Shift):
        return {move.source: columns[move.source][: -cards_moved(before, move)]}
    return {index: [*columns[index], card] for index, card in enumerate(before.stock[:COLUMNS])}


def with_symbols(text: str) -> str:
    """The text with 10♥ for TH, and so on."""
    return re.sub(
        rf"\b([{RANKS}])([{SUITS}])\b", lambda m: card_with_symbol(Card(*m.groups())), text
    )


def move_in_words(position: Position, move: Move) -> str:
    """A legal move, in the position before it is made."""
    if not isinstance(move, Shift):
        return "deal from the stock"
    run = whole_run(position.columns[move.source])
    cards = f"the {card_with_symbol(move.card)}"
    if move.card != run[-1]:
        cards = f"the run from {card_with_symbol(move.card)} to {card_with_symbol(run[-1])}"
    if move.target == PILE:
        place = "onto the pile"
    elif below := position.columns[move.target].up[-1:]:
        place = f"onto the {card_with_symbol(below[0])} in column {move.target + 1}"
    else:
        place = f"into the empty column {move.target + 1}"
    return f"move {cards} from column {move.source + 1} {place}"


def refusal_in_words(position: Position, move: Move) -> str | None:
    """Why the move is illegal, or None if it is legal."""
    reason = refusal(position, move)
    if reason and position.stock and not isinstance(move, Shift):
        owed = move_in_words(position, next(owed_moves(position)))
        return f"you may deal only when stuck, and you can still {owed}"
    return with_symbols(reason) if reason else None


def happening_in_words(happening: Happening) -> str:
    card = card_with_symbol(happening.card)
    if happening.column is None:
        return f"The {card} goes from the reserve onto the pile."
    column = f"column {happening.column + 1}"
    return {
        "turned": f"The {card} is turned up in {column}.",
        "set aside": f"The {card} goes from {column} to the reserve.",
        "started the pile": f"The {card} from {column} starts the pile.",
    }[happening.kind]
