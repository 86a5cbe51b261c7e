"""Lines of packed moves: turning them into moves of real cards, and cutting out their detours."""

from collections.abc import Iterable, Sequence

import numpy as np

from dealkit.errors import IllegalMoveError
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record, Records, inline, kernel
from dealkit.jit.records import copy_record, on_stack
from hermann_solver.compiled import moves as packed
from hermann_solver.compiled.board import BOARD, Board, Layout
from hermann_solver.compiled.keys import key_of
from hermann_solver.compiled.moves import MOST_MOVES, PackedMove, legal_moves
from hermann_solver.plain.engine import play
from hermann_solver.plain.moves import DEAL, Move, Shift
from hermann_solver.plain.position import Position


class RefereeError(RuntimeError):
    """A referee rejects what a kernel found: a fault of the program, not of its user."""


def unpack_move(position: Position, move: PackedMove) -> Move:
    if move == packed.DEAL:
        return DEAL
    count = move >> 8
    target = (move >> 4) & 15
    source = move & 15
    return Shift(position.columns[source].up[-count], source, target)


def replayed(start: Position, line: Iterable[PackedMove]) -> tuple[list[Move], Position]:
    """The moves on real cards, and where the plain engine finds that they lead."""
    position = start.copy()
    moves = []
    try:
        for move in line:
            moves.append(unpack_move(position, move))
            play(position, moves[-1])
    except (IllegalMoveError, IndexError) as error:
        raise RefereeError(f"a line has an illegal move: {error}") from error
    return moves, position


# A slot of a hash table: a position, and the place of the last move that leads to it.
VISIT = np.dtype([("key", np.uint64), ("place", np.int64)])
OFF_THE_LINE = -1
SLOTS_FOR_A_MOVE = 2
_WALK = np.dtype([("board", BOARD), ("tried", BOARD), ("moves", np.int16, MOST_MOVES)], align=True)


def new_visits(longest_line: int) -> Records:
    return np.empty(SLOTS_FOR_A_MOVE * longest_line, VISIT)


def without_detours(
    board: Board, layout: Layout, line: Sequence[PackedMove] | Integers
) -> list[PackedMove]:
    moves = np.array(line, np.int16)
    count = cut_detours(board, layout, moves, new_visits(len(moves)))
    return [int(move) for move in moves[:count]]


@kernel
def cut_detours(start: Board, layout: Layout, line: Integers, visits: Records) -> int:
    """From each position, take the move that leads furthest along the line. Return the new length.

    So no position comes twice in the result, which is written over `line`.
    """
    walk, visits = on_stack(_WALK), visits[: SLOTS_FOR_A_MOVE * len(line)]
    board, tried, moves = walk["board"], walk["tried"], walk["moves"]
    for visit in visits:
        visit["place"] = OFF_THE_LINE
    copy_record(board, start)
    for place in range(len(line)):
        packed.play(board, layout, line[place])
        _visit_to(board, visits)["place"] = place

    copy_record(board, start)
    count, reached = 0, OFF_THE_LINE
    while reached < len(line) - 1 and count < len(line):
        for move in moves[: legal_moves(board, layout, moves)]:
            copy_record(tried, board)
            packed.play(tried, layout, move)
            place = _visit_to(tried, visits)["place"]
            if place > reached:
                reached, line[count] = place, move
        packed.play(board, layout, line[count])
        count += 1
    return count


@inline
def _visit_to(board: Board, visits: Records) -> Record:
    """The position's slot, which stays free until it is given a place."""
    key = key_of(board)[0]
    slot = int(np.int64(key % np.uint64(len(visits))))
    while visits[slot]["place"] != OFF_THE_LINE and visits[slot]["key"] != key:
        slot = (slot + 1) % len(visits)
    visit: Record = visits[slot]
    visit["key"] = key
    return visit
