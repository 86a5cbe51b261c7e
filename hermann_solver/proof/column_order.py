"""Column order: once the stock is gone, it makes no difference which column lies where.

So one empty column stands for all of them, and moving a whole column into it is no move. The keys
of compiled/keys.py leave the order out too.
"""

from dealkit.jit.kernel import inline
from hermann_solver.compiled.board import Board
from hermann_solver.compiled.column import without_cards
from hermann_solver.compiled.moves import PILE, Move, count_of, source_of, target_of
from hermann_solver.plain.position import COLUMNS

NO_COLUMN = -1


@inline
def first_empty_column(board: Board) -> int:
    """Its index, or `NO_COLUMN`."""
    for index in range(COLUMNS):
        if not board["columns"][index]:
            return index
    return NO_COLUMN


@inline
def only_reorders_columns(board: Board, move: Move, first_empty: int) -> bool:
    """Whether, but for the columns' order, the move changes nothing or does what another does."""
    target = target_of(move)
    if target == PILE or board["columns"][target]:
        return False
    left_behind = without_cards(board["columns"][source_of(move)], count_of(move))
    return target != first_empty or not left_behind
