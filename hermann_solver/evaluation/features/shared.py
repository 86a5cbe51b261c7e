"""The features that tie the columns together."""

import numpy as np

from dealkit.jit.kernel import Integers, Record, Records, inline
from dealkit.jit.vectors import greatest, least, load, store
from hermann_solver.compiled.board import CARDS, ROWS, STAGES, Board, Layout
from hermann_solver.compiled.column import (
    BLACK_KING,
    CYCLE,
    SERIES,
    Card,
    CardSet,
    is_king,
)
from hermann_solver.evaluation.features.column import LANES
from hermann_solver.evaluation.features.families import (
    CARD_COVER,
    CLASSES,
    COLUMN_REACH,
    COVER_CLASS,
    COVERS,
    HEIGHTS,
    NO_RUN,
    NO_TAKER,
    PILE_RANK,
    PROGRESS,
    RULES,
    SPACE,
    TAKERS,
    TOP_RUN_TAKER,
)
from hermann_solver.evaluation.origin import distance_from
from hermann_solver.plain.position import COLUMNS

# Where the shared features are worked out.
SURVEY = np.dtype(
    [
        ("best", np.int8, LANES),  # the cover of each card's best-placed copy
        ("second", np.int8, LANES),
        ("reach", np.int8, COLUMNS),
    ]
)


@inline
def shared_features(
    board: Board,
    layout: Layout,
    origin: Card,
    outlines: Records,
    survey: Record,
    features: Integers,
) -> int:
    """Fill in the features that tie the columns together, and return how many there are."""
    _find_covers(outlines, survey)
    in_reach = _find_reach(outlines, survey)
    for distance in range(CYCLE):
        card = distance + origin - CYCLE * (distance + origin >= CYCLE)
        place = (distance * COVERS + survey["best"][card]) * 4 + min(survey["second"][card] >> 1, 3)
        features[distance] = CARD_COVER + place * 2 + ((in_reach >> card) & 1)

    found, stage = CYCLE, board["stage"]
    empty = clearable = 0
    for index in range(COLUMNS):
        empty += outlines[index]["height"] == 0
    for index in range(COLUMNS):
        outline, reach = outlines[index], survey["reach"][index]
        height = outline["height"]
        if not height:
            continue
        clearable += reach == height
        top_taker = _taker_class(outline, survey, 0)
        place = (min(height - 1, 4) * CLASSES + top_taker) * CLASSES
        place = (place + _taker_class(outline, survey, 1)) * CLASSES
        features[found] = TAKERS + place + _taker_class(outline, survey, 2)
        place = ((stage < ROWS) * HEIGHTS + min(height - 1, HEIGHTS - 1)) * HEIGHTS
        features[found + 1] = COLUMN_REACH + (place + min(reach, HEIGHTS - 1)) * 4 + min(empty, 3)
        head = outline["heads"][0]
        place = distance_from(head, origin) * CLASSES + top_taker
        features[found + 2] = TOP_RUN_TAKER + place * 3 + min(outline["top_length"] - 1, 2)
        found += 3

    series = int(origin >= BLACK_KING)
    aces = min(board["aces"][series], 2) * 3 + min(board["aces"][1 - series], 2)
    rules = layout["deal_any_time"] * 4 + layout["pile_runs"] * 2 + layout["any_king"]
    features[found] = PROGRESS + stage * (CARDS // 4 + 1) + board["piled"] // 4
    features[found + 1] = SPACE + (stage * 5 + min(empty, 4)) * 4 + min(clearable, 3)
    features[found + 2] = PILE_RANK + (origin % SERIES if board["piled"] else SERIES) * 9 + aces
    features[found + 3] = RULES + rules * STAGES + stage
    return found + 4


@inline
def _find_covers(outlines: Records, survey: Record) -> None:
    one, other = (
        load(outlines[0]["cover"], survey["best"]),
        load(outlines[1]["cover"], survey["best"]),
    )
    best, second = least(one, other), greatest(one, other)
    for index in range(2, COLUMNS):
        cover = load(outlines[index]["cover"], survey["best"])
        best, second = least(best, cover), least(second, greatest(best, cover))
    store(survey["best"], best)
    store(survey["second"], second)


@inline
def _find_reach(outlines: Records, survey: Record) -> CardSet:
    """The cards that moves onto cards could uncover, if every card could take any number of runs.

    Each column's `reach` becomes the number of runs that could leave it.
    """
    uncovered = 0
    for index in range(COLUMNS):
        survey["reach"][index] = 0
        uncovered |= (outlines[index]["height"] > 0) << (outlines[index]["tails"][0] & 31)
    progress = True
    while progress:
        progress = False
        for index in range(COLUMNS):
            outline, reach = outlines[index], survey["reach"][index]
            leaves = (reach < outline["height"]) & (
                (uncovered << 1) >> (outline["heads"][reach] & 31)
            )
            reach += leaves & 1
            uncovered |= (reach < outline["height"]) << (outline["tails"][reach] & 31)
            survey["reach"][index] = reach
            progress |= (leaves & 1) != 0
    return uncovered


@inline
def _taker_class(outline: Record, survey: Record, depth: int) -> int:
    head = outline["heads"][depth]
    if depth >= outline["height"]:
        return NO_RUN
    return NO_TAKER if is_king(head) else COVER_CLASS[survey["best"][head - 1]]
