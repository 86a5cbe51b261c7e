"""What a plan achieves, worked out from the position and put into words."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from dealkit.cards import RANKS, Card, card_with_symbol
from dealkit.prose import counted, listed
from hermann_solver.plain import engine
from hermann_solver.plain.moves import PILE, Move, Shift
from hermann_solver.plain.position import Position

MOVES_IN_A_GROUP = 6  # after which piling on starts a new one
_RANK_NAMES = {"A": "Ace", "T": "10", "J": "Jack", "Q": "Queen", "K": "King"}


class Group(NamedTuple):
    """Moves in a row, of which the last achieves something."""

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
        deeds.append("deals" if deeds or len(plan) == 1 else "lays out the runs for the deal")
    elif _turns(end, last):
        left = len(end.columns[last.source].down)
        which = "the last face-down card" if left == 1 else f"one of the {left} face-down cards"
        deeds.append(f"turns {which} in column {last.source + 1}")
    return f"It {listed(deeds or ['shifts runs'])}{_left_alone(positions, plan)}."


def groups(view: Position, plan: Sequence[Move]) -> list[Group]:
    positions = positions_along(view, plan)
    found: list[Group] = []
    moves: list[Move] = []
    piled: list[Card] = []  # by the last group
    for at, move in enumerate(plan):
        moves.append(move)
        if not isinstance(move, Shift):
            goal = "deal"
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
            goal = "shift the runs"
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
            with suppress(engine.UnseenCardError):
                engine.play(position, move)
    return positions


def _turns(after: Position, move: Shift) -> bool:
    column = after.columns[move.source]
    return bool(column.down) and not column.up


def _empty_columns(position: Position) -> set[int]:
    return {at for at, column in enumerate(position.columns) if not (column.up or column.down)}


def _columns(indices: set[int]) -> str:
    noun = "column" if len(indices) == 1 else "columns"
    return f"{noun} {listed([str(at + 1) for at in sorted(indices)])}"


def _left_alone(positions: Sequence[Position], plan: Sequence[Move]) -> str:
    """Why the plan does not pile a card that it could, if there is one."""
    end = positions[-1]
    piled = end.pile[len(positions[0].pile) :]
    card = next((card for card in _fitting_the_pile(positions) if card not in piled), None)
    if card is None:
        return ""
    lead = f"; the {card_with_symbol(card)} stays off the pile"
    for column in end.columns:
        for below, above in pairwise(column.up):
            is_new = any(isinstance(move, Shift) and move.card == above for move in plan)
            if below == card and is_new and engine.goes_on(above, card):
                return f"{lead}, to take the {card_with_symbol(above)}"
    lookalikes = [
        other for other in piled if (other.rank, other.is_red) == (card.rank, card.is_red)
    ]
    if lookalikes:
        lead += f", as the {card_with_symbol(lookalikes[0])} goes there, and remains"
    else:
        lead += " for now, as"
    if card.rank == "2":  # an Ace needs no place
        if lookalikes:
            return f"{lead} a spare"
        return f"{lead} the turned card may be a better one to pile"
    rank = RANKS[RANKS.index(card.rank) - 1]
    colour = "black" if card.is_red else "red"
    return f"{lead} a place for a {colour} {_RANK_NAMES.get(rank, rank)}"


def _fitting_the_pile(positions: Sequence[Position]) -> Iterator[Card]:
    """Those that fit only at the very end are left to the next plan."""
    for position in positions[:-1]:
        for column in position.columns:
            yield from (card for card in column.up[-1:] if engine.pile_takes(position, card))
