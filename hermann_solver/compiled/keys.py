"""A 96-bit key for each position: 64 and 32 bits of two independent sums of mixed columns."""

import numpy as np

from dealkit.jit.kernel import inline
from dealkit.jit.splitmix import two_hashes
from hermann_solver.compiled.board import ROWS, Board
from hermann_solver.compiled.column import buried_count
from hermann_solver.plain.position import COLUMNS

Key = tuple[np.uint64, np.uint32]


@inline
def exact_key(board: Board) -> Key:
    return _key(board, True)


@inline
def key_of(board: Board) -> Key:
    """For searches that prove nothing. Once the stock is gone, it ignores the columns' order."""
    return _key(board, board["stage"] < ROWS)


@inline
def _key(board: Board, keeps_order: bool) -> Key:
    # The reserve follows from where the other cards are.
    status = (board["piled"] << 16) | (board["needed"] << 8) | board["stage"]
    first, second = two_hashes(status, COLUMNS + 1)
    for index in range(COLUMNS):
        column = board["columns"][index]
        one, other = two_hashes(column, (index + 1) * (keeps_order | (buried_count(column) > 0)))
        first, second = first + one, second + other
    return first, np.uint32(second >> np.uint64(32))
