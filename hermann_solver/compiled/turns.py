"""Playing one move at a time from Python, on real cards.

A *turn* is a position with its legal moves. It lives in a plain array, which is quicker to copy and
to hand to a kernel than a record. A legal move is listed with the card that it moves:

    18     12 11     0
    |  card  |  move  |
"""

from functools import cache
from typing import NewType

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Record, inline, kernel
from hermann_solver.compiled.board import set_rules
from hermann_solver.compiled.moves import DEAL, MOST_MOVES, PILE, Move, make_move
from hermann_solver.compiled.replay import (
    RANK_COUNT,
    REAL_POSITION,
    RealCard,
    RealPosition,
    copy_position,
    from_end,
    is_legal,
    lay_out_real_cards,
    play_move,
    run_length,
)
from hermann_solver.plain import moves as plain
from hermann_solver.plain.position import COLUMNS, PACK, Position, Rules

Turn = NewType("Turn", NDArray[np.int32])  # the legal moves, and then the position

MOVE_BITS = 12
MOVE_MASK = (1 << MOVE_BITS) - 1
_WORDS = MOST_MOVES + REAL_POSITION.itemsize // 4


def new_turn(rules: Rules) -> Turn:
    """For `start_deal` to fill."""
    turn = Turn(np.zeros(_WORDS, np.int32))
    set_rules(record_of(turn), rules)
    return turn


def turn_at(position: Position) -> tuple[Turn, int]:
    """With its number of legal moves."""
    turn = new_turn(position.rules)
    copy_position(RealPosition(record_of(turn)), position)
    return turn, list_moves(turn)


def record_of(turn: Turn) -> Record:
    record: Record = turn[MOST_MOVES:].view(REAL_POSITION)[0]
    return record


@cache
def plain_move(listed: int) -> plain.Move:
    if listed == DEAL:
        return plain.DEAL
    return plain.Shift(PACK[listed >> MOVE_BITS], listed & 15, (listed >> 4) & 15)


@cache
def written_move(listed: int) -> str:
    return str(plain_move(listed))


@inline
def position_in(turn: Turn) -> RealPosition:
    real: RealPosition = turn[MOST_MOVES:].view(REAL_POSITION)[0]
    return real


@kernel
def start_deal(turn: Turn, deal: int) -> int:
    lay_out_real_cards(position_in(turn), deal)
    return list_moves(turn)


@kernel
def take_turn(turn: Turn, listed: Move) -> int:
    """Make a legal move, and list the next ones."""
    play_move(position_in(turn), listed & MOVE_MASK)
    return list_moves(turn)


@kernel
def list_moves(turn: Turn) -> int:
    """In the plain engine's order. Return how many there are."""
    real, count = position_in(turn), 0
    for source in range(COLUMNS):
        for cards in range(run_length(real, source), 0, -1):
            card = from_end(real, source, cards)
            for target in range(PILE + 1):
                move = make_move(source, target, cards)
                if _may_take(real, target, card) and is_legal(real, move):
                    turn[count] = (card << MOVE_BITS) | move
                    count += 1
    if is_legal(real, DEAL):
        turn[count] = DEAL
        count += 1
    return count


@inline
def _may_take(real: RealPosition, target: int, card: RealCard) -> bool:
    """A quick look at the ranks, which spares most calls of `is_legal`."""
    if target == PILE or real["sizes"][target] == 0:
        return True
    return from_end(real, target, 1) % RANK_COUNT == card % RANK_COUNT + 1
