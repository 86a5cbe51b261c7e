"""What a plan achieves, worked out from the position and put into words."""

from collections.abc import Sequence
from typing import NamedTuple

from dealkit.cards import Card, card_with_symbol
from dealkit.prose import counted, listed
from hermann_solver.plain import engine
from hermann_solver.plain.moves import PILE, Move, Shift
from hermann_solver.plain.position import COLUMNS, Position

MOVES_IN_A_GROUP = 6  # after which piling on starts a new one


class Group(NamedTuple):
    """Moves in a row, of which the last reaches the goal. Those that end a plan may have none."""

    goal: str
    moves: list[Move]


def why(view: Position, plan: Sequence[Move]) -> str:
    positions = positions_along(view, plan)
    start = positions[0]
    end = positions[-1]
    if end.is_won:
        return f"It piles the last {counted(len(end.pile) - len(start.pile), 'card')}, and wins."
    deeds = []
    if piled := len(end.pile) - len(start.pile):
        deeds.append(f"piles {counted(piled, 'card')}")
    if emptied := _empty_columns(end) - _empty_columns(start):
        deeds.append(f"empties {_columns(emptied)}")
    if used_up := _empty_columns(start) - _empty_columns(end):
        deeds.append(f"uses up the empty {_columns(used_up)}")
    last = plan[-1]
    if not isinstance(last, Shift):
        deeds.append(_dealing(positions[-2], deeds, len(plan)))
    elif _turns(end, last):
        left = len(end.columns[last.source].down)
        which = "the last face-down card" if left == 1 else f"one of the {left} face-down cards"
        deeds.append(f"turns {which} in column {last.source + 1}")
    return f"It {listed(deeds or ['rearranges the columns'])}{_kept_back(positions, plan)}."


def groups(view: Position, plan: Sequence[Move]) -> list[Group]:
    positions = positions_along(view, plan)
    found: list[Group] = []
    moves: list[Move] = []
    piled: list[Card] = []  # by the last group
    for at, move in enumerate(plan):
        moves.append(move)
        if not isinstance(move, Shift):
            goal = ""
        elif move.target == PILE:
            if piled and len(found[-1].moves) < MOVES_IN_A_GROUP:
                moves = found.pop().moves + moves
            else:
                piled = []
            piled += positions[at + 1].pile[len(positions[at].pile) :]
            cards = dict.fromkeys(map(card_with_symbol, (piled[0], piled[-1])))
            found.append(Group(f"pile {' to '.join(cards)}", moves))
            moves = []
            continue
        elif _turns(positions[at + 1], move):
            goal = f"turn a card in column {move.source + 1}"
        elif all(move.source in _empty_columns(later) for later in positions[at + 1 : at + 3]):
            goal = f"empty column {move.source + 1}"
        elif at + 1 < len(plan):
            continue
        else:
            goal = ""
        found.append(Group(goal, moves))
        moves = []
        piled = []
    return found


def positions_along(view: Position, plan: Sequence[Move]) -> list[Position]:
    """Before each move, and at the end. There a card may be still to turn, or a row to deal."""
    positions = [view]
    for move in plan:
        position = positions[-1].copy()
        positions.append(position)
        if isinstance(move, Shift) or not view.has_unseen_cards:
            try:
                engine.play(position, move)
            except engine.UnseenCardError:
                engine.settle(position, [])  # an Ace follows a Two, whatever card is turned
    return positions


def _turns(after: Position, move: Shift) -> bool:
    column = after.columns[move.source]
    return bool(column.down) and not column.up


def _empty_columns(position: Position) -> set[int]:
    return {at for at, column in enumerate(position.columns) if not (column.up or column.down)}


def _columns(indices: set[int]) -> str:
    noun = "column" if len(indices) == 1 else "columns"
    return f"{noun} {listed([str(at + 1) for at in sorted(indices)])}"


def _dealing(before: Position, deeds: list[str], moves: int) -> str:
    stock = len(before.stock)
    cards = f"{COLUMNS} of the {stock} cards in the stock"
    if stock <= COLUMNS:
        cards = f"the stock's last {counted(stock, 'card')}"
    if moves == 1 and not any(engine.owed_moves(before)):
        return f"deals {cards}, as no card fits the pile and no whole run fits a card"
    if moves > 1 and not deeds:
        return f"rearranges the columns, and then deals {cards}"
    return f"deals {cards}"


def _kept_back(positions: Sequence[Position], plan: Sequence[Move]) -> str:
    """A card that the plan builds on when it could pile it, if there is one.

    The networks give no reasons, so nothing is said of a card that the plan merely leaves.
    """
    for before, move in zip(positions, plan, strict=False):
        if not isinstance(move, Shift) or move.target == PILE:
            continue
        piled_later = positions[-1].pile[len(before.pile) :]
        for card in before.columns[move.target].up[-1:]:
            if engine.pile_takes(before, card) and card not in piled_later:
                taken = card_with_symbol(move.card)
                return f"; the {card_with_symbol(card)} stays off the pile, to take the {taken}"
    return ""
