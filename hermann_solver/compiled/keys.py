"""A 96-bit key for each position: 64 and 32 bits of two independent sums of mixed columns."""

import numpy as np

from dealkit.jit.kernel import inline
from dealkit.jit.splitmix import GOLDEN, mix
from hermann_solver.compiled.board import ROWS, Board
from hermann_solver.compiled.column import (
    buried_count,
)
from hermann_solver.plain.position import COLUMNS

Key = tuple[np.uint64, np.uint32]

_SECOND_SALT = np.uint64(0xC2B2AE3D27D4EB4F)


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
    first, second = _mixed(status, COLUMNS + 1)
    for index in range(COLUMNS):
        column = board["columns"][index]
        one, other = _mixed(column, (index + 1) * (keeps_order | (buried_count(column) > 0)))
        first, second = first + one, second + other
    return first, np.uint32(second >> np.uint64(32))


@inline
def _mixed(word: int, place: int) -> tuple[np.uint64, np.uint64]:
    salt = np.uint64(place + 1)
    return mix(np.uint64(word) + salt * GOLDEN), mix(np.uint64(word) ^ (salt * _SECOND_SALT))
