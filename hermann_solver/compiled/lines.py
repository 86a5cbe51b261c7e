"""Lines of packed moves: turning them into moves of real cards, and cutting out their detours."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from dealkit.errors import IllegalMoveError
from dealkit.jit.kernel import Integers, Records, kernel
from hermann_solver.compiled import moves as packed
from hermann_solver.compiled.board import BOARD, Board, Layout
from hermann_solver.compiled.keys import key_of
from hermann_solver.compiled.moves import MOST_MOVES, legal_moves
from hermann_solver.plain.engine import play
from hermann_solver.plain.moves import DEAL, Move, Shift
from hermann_solver.plain.position import Position


class RefereeError(RuntimeError):
    """A referee rejects what a kernel found: a fault of the program, not of its user."""


def unpack_move(position: Position, move: packed.Move) -> Move:
    if move == packed.DEAL:
        return DEAL
    count = move >> 8
    target = (move >> 4) & 15
    source = move & 15
    return Shift(position.columns[source].up[-count], source, target)


def replayed(start: Position, line: Iterable[packed.Move]) -> tuple[list[Move], Position]:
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


Keys = NDArray[np.uint64]


def without_detours(
    board: Board, layout: Layout, line: Sequence[packed.Move] | Integers
) -> list[packed.Move]:
    """From each position, take the move that leads furthest along the line.

    So no position comes twice in the result.
    """
    moves = np.array(line, np.int16)
    keys = np.empty(len(line), np.uint64)
    _keys_along(np.array([board], BOARD), layout, moves, keys)
    places = np.argsort(keys, kind="stable")
    buffer = np.empty(MOST_MOVES, np.int16)
    count = _leap(np.array([board, board], BOARD), layout, keys[places], places, buffer, moves)
    return [int(move) for move in moves[:count]]


@kernel
def _keys_along(boards: Records, layout: Layout, moves: Integers, keys: Keys) -> None:
    for place in range(len(moves)):
        packed.play(boards[0], layout, moves[place])
        keys[place] = key_of(boards[0])[0]


@kernel
def _leap(
    boards: Records, layout: Layout, keys: Keys, places: Integers, buffer: Integers, line: Integers
) -> int:
    """Write the shorter line into `line`. `keys` are sorted, and `places` say where each occurs."""
    count, reached = 0, -1
    while reached < len(keys) - 1 and count < len(line):
        for move in buffer[: legal_moves(boards[0], layout, buffer)]:
            boards[1] = boards[0]
            packed.play(boards[1], layout, move)
            key = key_of(boards[1])[0]
            at = _last_not_above(keys, key)
            if keys[at] == key and places[at] > reached:
                reached, line[count] = places[at], move
        packed.play(boards[0], layout, line[count])
        count += 1
    return count


@kernel
def _last_not_above(keys: Keys, key: np.uint64) -> int:
    low, high = 0, len(keys)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if keys[middle] <= key else (low, middle)
    return low
