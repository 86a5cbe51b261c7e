"""A 96-bit key for each position.

Two independent 64-bit sums of mixed column words give 64 and 32 bits of it. Once the stock is
gone, a column with nothing buried is mixed without its place, so that positions which differ only
in the order of such columns share a key.
"""

import numpy as np

from dealkit.jit.kernel import inline
from dealkit.jit.splitmix import GOLDEN, mix
from hermann_solver.compiled.board import ROWS, Board
from hermann_solver.compiled.column import (
    CYCLE,
    ONE_CARD_MORE,
    buried_count,
    length_of,
    tail_of,
    top_run,
)
from hermann_solver.plain.position import COLUMNS

Key = tuple[np.uint64, np.uint32]

_SECOND_SALT = np.uint64(0xC2B2AE3D27D4EB4F)
_TALLY = 5 ** np.arange(CYCLE, dtype=np.int64)  # a digit for each card's four copies


@inline
def key_of(board: Board) -> Key:
    return _key(board, False)


@inline
def key_without_tails(board: Board) -> Key:
    """A key that knows which cards are uncovered, but not which top run ends in which."""
    return _key(board, True)


@inline
def _key(board: Board, pools_tails: bool) -> Key:
    # The reserve follows from where the other cards are.
    status = (board["piled"] << 16) | (board["needed"] << 8) | board["stage"]
    first, second = _mixed(status, COLUMNS + 1)
    tails, keeps_order = 0, board["stage"] < ROWS
    for index in range(COLUMNS):
        column = board["columns"][index]
        if pools_tails and column:
            tails += _TALLY[tail_of(top_run(column))]
            column -= (length_of(top_run(column)) - 1) * ONE_CARD_MORE
        place_matters = keeps_order | (buried_count(column) > 0)
        one, other = _mixed(column, (index + 1) * place_matters)
        first, second = first + one, second + other
    if pools_tails:
        one, other = _mixed(tails, COLUMNS + 2)
        first, second = first + one, second + other
    return first, np.uint32(second >> np.uint64(32))


@inline
def _mixed(word: int, place: int) -> tuple[np.uint64, np.uint64]:
    salt = np.uint64(place + 1)
    return mix(np.uint64(word) + salt * GOLDEN), mix(np.uint64(word) ^ (salt * _SECOND_SALT))
