"""The features of one column by itself, and the *outline* that the other features need of it."""

import numpy as np

from dealkit.jit.kernel import Integers, Record, kernel
from dealkit.nn.features import feature
from hermann_solver.compiled.board import ROWS, Board, Layout, take_run
from hermann_solver.compiled.column import (
    SERIES,
    UNSEEN,
    Card,
    head_of,
    height_of,
    length_of,
    tail_of,
    top_run,
)
from hermann_solver.evaluation.origin import distance_from
from hermann_solver.plain.position import COLUMNS
from hermann_solver.players.judgement.families import (
    ABSENT,
    BASE_COVER,
    COLUMN,
    DEEP_COVER,
    DISTANCE_CLASS,
    LAST_COLUMN,
    LENGTH_CLASS,
    RUN_BY_DISTANCE,
    RUN_BY_RANK,
    RUN_ON_RUN,
    RUN_ORDER,
)
from hermann_solver.pool.states import CARD_LANES

DEEPEST = 6  # known runs that are described

OUTLINE = np.dtype(
    [
        ("cover", np.int8, CARD_LANES),
        ("head_depth", np.int8, CARD_LANES),
        ("heads", np.int8, DEEPEST + 1),  # of the known runs, from the top
        ("tails", np.int8, DEEPEST + 1),
        ("known", np.int8),
        ("is_turning", np.int8),
    ]
)


@kernel
def column_features(
    board: Board, seen: Layout, index: int, origin: Card, outline: Record, features: Integers
) -> int:
    """Fill in a column's outline and its features, and return how many of those there are."""
    for card in range(CARD_LANES):
        outline["cover"][card] = outline["head_depth"][card] = ABSENT
    column = board["columns"][index]
    height, is_turning = height_of(column), int(tail_of(top_run(column)) == UNSEEN)
    if is_turning:
        column = take_run(seen, index, column)[1]
    found = known = above = 0
    while column and known < DEEPEST:
        run, column = take_run(seen, index, column)
        head, tail, length, depth = head_of(run), tail_of(run), length_of(run), known + is_turning
        if head == UNSEEN:
            break
        for card in range(head, tail + 1):
            cover = min(2 * depth + (card != tail), DEEP_COVER) if depth else BASE_COVER
            outline["cover"][card] = min(outline["cover"][card], cover)
        outline["head_depth"][head] = min(outline["head_depth"][head], depth)
        outline["heads"][known], outline["tails"][known] = head, tail
        distance, length_class = distance_from(head, origin), LENGTH_CLASS[length]
        features[found] = feature(RUN_BY_RANK, head % SERIES, depth, height - depth - 1, length - 1)
        features[found + 1] = feature(RUN_BY_DISTANCE, distance, depth, length_class)
        found += 2
        if above:
            step = distance_from(head_of(above), tail)
            features[found] = feature(RUN_ON_RUN, step, depth - 1, length - 1, length_of(above) - 1)
            upper = DISTANCE_CLASS[distance_from(head_of(above), origin)]
            features[found + 1] = feature(RUN_ORDER, upper, DISTANCE_CLASS[distance], depth - 1)
            found += 2
        known, above = known + 1, run
    outline["known"], outline["is_turning"] = known, is_turning
    outline["heads"][known] = outline["tails"][known] = UNSEEN

    stage = int(board["stage"])
    features[found] = feature(COLUMN, stage, height - known - is_turning, known, is_turning)
    features[found + 1] = feature(LAST_COLUMN, height)
    return found + 1 + (index == COLUMNS - 1 and stage == ROWS - 1)
