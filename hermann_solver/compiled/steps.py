"""A step is a move, or two: with `THEN_PILE`, the card that it uncovers goes to the pile."""

from dealkit.jit.kernel import Integers, inline
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.moves import PILE, Move, play

Step = int

THEN_PILE = 1 << 12
_MOVE = THEN_PILE - 1
_SOURCE = 15
_ONE_CARD_TO_PILE = (1 << 8) | (PILE << 4)


@inline
def take_step(board: Board, layout: Layout, step: Step) -> None:
    play(board, layout, step & _MOVE)
    if step & THEN_PILE:
        play(board, layout, (step & _SOURCE) | _ONE_CARD_TO_PILE)


@inline
def moves_in(step: Step) -> int:
    return 2 if step & THEN_PILE else 1


@inline
def write_moves(step: Step, line: Integers, end: int) -> int:
    """Write a step's moves just before `end`, and return where they start."""
    start = end - moves_in(step)
    line[end - 1] = (step & _SOURCE) | _ONE_CARD_TO_PILE
    line[start] = step & _MOVE
    return start


def as_moves(step: Step) -> list[Move]:
    return [step & _MOVE, (step & _SOURCE) | _ONE_CARD_TO_PILE] if step & THEN_PILE else [step]
