"""The features of one column, and its outline."""

import numpy as np

from dealkit.jit.kernel import Integers, Record, inline, kernel
from hermann_solver.compiled.board import NO_CARD, ROWS, Board, Layout, take_run
from hermann_solver.compiled.column import (
    CYCLE,
    SERIES,
    Card,
    head_of,
    is_ace,
    is_king,
    length_of,
    tail_of,
    top_run,
)
from hermann_solver.evaluation.features.families import (
    ABSENT,
    COLUMN_HEIGHT,
    DEALT_BY_DISTANCE,
    DEALT_ON_TAIL,
    DEEPEST,
    DEPTHS,
    FATES,
    KING_STAYS,
    LEAVES,
    LENGTH_CLASS,
    LENGTHS,
    MOVES_ON,
    NOT_DEALT,
    RUN_BY_DISTANCE,
    RUN_BY_RANK,
    RUN_ON_RUN,
    STAYS,
)
from hermann_solver.evaluation.origin import distance_from
from hermann_solver.plain.position import COLUMNS

LANES = 32  # the cycle, rounded up to a vector
OUTLINE = np.dtype(
    [
        ("cover", np.int8, LANES),
        ("heads", np.int8, DEEPEST + 1),  # by depth
        ("tails", np.int8, DEEPEST + 1),
        ("height", np.int8),  # in runs
        ("top_length", np.int8),
    ]
)


@kernel
def column_features(
    board: Board, layout: Layout, index: int, origin: Card, outline: Record, features: Integers
) -> int:
    """Fill in a column's outline and its features, and return how many of those there are."""
    for card in range(LANES):
        outline["cover"][card] = ABSENT
    column = board["columns"][index]
    outline["top_length"] = length_of(top_run(column))
    found = height = above = 0
    while column and height < DEEPEST:
        run, column = take_run(layout, index, column)
        head, tail, length = head_of(run), tail_of(run), length_of(run)
        depth = min(height, DEPTHS - 1)
        for card in range(head, tail + 1):
            outline["cover"][card] = min(outline["cover"][card], 2 * depth + (card != tail))
        if is_ace(tail):
            continue
        place = distance_from(head, origin) * DEPTHS + depth
        features[found] = RUN_BY_DISTANCE + place * LENGTHS + LENGTH_CLASS[length]
        place = (head % SERIES * DEPTHS + depth) * 2 + (column == 0)
        features[found + 1] = RUN_BY_RANK + place * 3 + min(length - 1, 2)
        found += 2
        if above:
            place = distance_from(head_of(above), tail) * 4 + min(height - 1, 3)
            features[found] = RUN_ON_RUN + place * 4 + (length == 1) * 2 + (length_of(above) == 1)
            found += 1
        outline["heads"][height], outline["tails"][height] = head, tail
        height, above = height + 1, run
    outline["height"] = height
    return _stock_features(board, layout, index, origin, outline, features, found)


@inline
def _stock_features(
    board: Board,
    layout: Layout,
    index: int,
    origin: Card,
    outline: Record,
    features: Integers,
    found: int,
) -> int:
    stage, height = board["stage"], outline["height"]
    place = (stage * (DEEPEST + 1) + height) * FATES + _fate(layout, stage, index)
    features[found] = COLUMN_HEIGHT + place * FATES + _fate(layout, stage + 1, index)
    found += 1
    for ahead in range(min(2, ROWS - stage)):
        card = layout["stock"][stage + ahead, index]
        if card == NO_CARD:
            continue
        place = ahead * CYCLE + distance_from(card, origin)
        features[found] = DEALT_BY_DISTANCE + place * 3 + min(height, 2)
        found += 1
        if height and not ahead:
            step = distance_from(card, outline["tails"][0])
            features[found] = DEALT_ON_TAIL + step * 3 + min(height - 1, 2)
            found += 1
    return found


@inline
def _fate(layout: Layout, row: int, index: int) -> int:
    if row >= ROWS or layout["stock"][row, index] == NO_CARD:
        return NOT_DEALT
    card = layout["stock"][row, index]
    if is_ace(card):
        return LEAVES
    if is_king(card):
        return KING_STAYS
    for other in range(COLUMNS):
        if layout["stock"][row, other] == card - 1:
            return MOVES_ON
    return STAYS
