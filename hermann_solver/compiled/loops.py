"""Cutting the loops out of a line, since a game that repeats a position is over."""

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records, inline, kernel
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.column import buried_count
from hermann_solver.compiled.moves import DEAL, PILE, PackedMove, play, source_of, target_of
from hermann_solver.plain.position import COLUMNS


@kernel
def cut_loops(start: Board, layout: Layout, line: Integers, trail: Records) -> int:
    """Drop the moves between two visits to a position, in place, and return how many are left.

    `trail` has room for one board more than there are moves. It holds the positions that can
    still come again, which are seldom more than a few.
    """
    trail[0] = start
    kept = last = 0
    for move in line:
        trail[last + 1] = trail[last]
        after = trail[last + 1]
        play(after, layout, move)
        line[kept] = move
        if is_for_good(move, trail[last], after):
            trail[0] = after
            kept, last = kept + 1, 0
        else:
            first_visit = 0
            while not have_same_columns(trail[first_visit], after):
                first_visit += 1
            kept, last = kept + first_visit - last, first_visit
    return kept


@inline
def is_for_good(move: PackedMove, before: Board, after: Board) -> bool:
    """Whether the move deals, piles or brings up a buried run. No earlier position can follow."""
    if move == DEAL or target_of(move) == PILE:
        return True
    source = source_of(move)
    return buried_count(after["columns"][source]) < buried_count(before["columns"][source])


@inline
def have_same_columns(one: Board, other: Board) -> bool:
    differences = 0
    for index in range(COLUMNS):
        differences |= one["columns"][index] ^ other["columns"][index]
    return differences == 0
