"""From packed moves back to real cards, through the plain engine."""

from collections.abc import Iterable

from dealkit.errors import IllegalMoveError
from hermann_solver.compiled import moves as packed
from hermann_solver.plain.engine import play
from hermann_solver.plain.moves import DEAL, Move, Shift
from hermann_solver.plain.position import Position


class RefereeError(RuntimeError):
    """A referee rejects what a kernel found: a fault of the program, not of its user."""


def unpack_move(position: Position, move: packed.Move) -> Move:
    if move == packed.DEAL:
        return DEAL
    count, target, source = move >> 8, (move >> 4) & 15, move & 15
    return Shift(position.columns[source].up[-count], source, target)


def replayed(start: Position, line: Iterable[packed.Move]) -> tuple[list[Move], Position]:
    """The moves on real cards, and where the plain engine finds that they lead."""
    position, moves = start.copy(), []
    try:
        for move in line:
            moves.append(unpack_move(position, move))
            play(position, moves[-1])
    except (IllegalMoveError, IndexError) as error:
        raise RefereeError(f"a line has an illegal move: {error}") from error
    return moves, position
