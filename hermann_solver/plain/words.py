"""Cards and moves as a person says them."""

from dealkit.cards import SUIT_SYMBOLS, Card
from hermann_solver.plain.engine import whole_run
from hermann_solver.plain.moves import PILE, Move, Shift
from hermann_solver.plain.position import Position


def card_in_words(card: Card) -> str:
    return card.rank.replace("T", "10") + SUIT_SYMBOLS[card.suit][0]


def move_in_words(position: Position, move: Move) -> str:
    """A legal move, in the position before it is made."""
    if not isinstance(move, Shift):
        return "deal from the stock"
    run = whole_run(position.columns[move.source])
    cards = f"the {card_in_words(move.card)}"
    if move.card != run[-1]:
        cards = f"the run from {card_in_words(move.card)} to {card_in_words(run[-1])}"
    if move.target == PILE:
        place = "onto the pile"
    elif below := position.columns[move.target].up[-1:]:
        place = f"onto the {card_in_words(below[0])} in column {move.target + 1}"
    else:
        place = f"into the empty column {move.target + 1}"
    return f"move {cards} from column {move.source + 1} {place}"
