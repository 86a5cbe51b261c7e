"""Cards and moves as a person says them."""

import re

from dealkit.cards import RANKS, SUITS, Card, card_with_symbol
from hermann_solver.plain.engine import owed_moves, refusal, whole_run
from hermann_solver.plain.happenings import Happening
from hermann_solver.plain.moves import PILE, Move, Shift
from hermann_solver.plain.position import Position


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
    return reason and with_symbols(reason)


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
