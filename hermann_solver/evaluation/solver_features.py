"""What the solver's network sees of a position. The shipped network depends on the order.

A card is mostly described by its *distance*: how many cards later the pile needs it. A run's
*depth* is the number of runs on top of it, not counting Aces, which leave by themselves. Its
*taker* is the card that it could go on.
"""

import numpy as np

from dealkit.jit.kernel import Integers, Record, Records, inline, kernel
from dealkit.jit.vectors import greatest, least, load, store
from dealkit.nn.features import FeatureGroups
from hermann_solver.compiled.board import CARDS, NO_CARD, ROWS, STAGES, Board, Layout, take_run
from hermann_solver.compiled.column import (
    BLACK_KING,
    CYCLE,
    SERIES,
    Card,
    CardSet,
    head_of,
    is_ace,
    is_king,
    length_of,
    tail_of,
    top_run,
)
from hermann_solver.evaluation.handmade import APPRAISAL
from hermann_solver.evaluation.origin import distance_from
from hermann_solver.plain.position import COLUMNS

DEEPEST = 11  # runs of a column that the network sees
DEPTHS, LENGTHS, HEIGHTS = 6, 6, 8  # larger values count as the last
LENGTH_CLASS = (0, 0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5)

# A card's *cover* is twice its run's depth, and one more if it is not the run's tail.
ABSENT = 2 * DEPTHS
COVERS = ABSENT + 1
COVER_CLASS = (0, 1, 2, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4)
NO_TAKER, NO_RUN = 5, 6  # further classes, for the card that a run could go on
CLASSES = 7

# What becomes of a stock card once it is dealt.
NOT_DEALT, LEAVES, KING_STAYS, MOVES_ON, STAYS = range(5)
FATES = 5

FEATURE_GROUPS = FeatureGroups()


def _group(*shape: int) -> int:
    """The number of a new group's first feature."""
    return FEATURE_GROUPS.add(*shape).first


RUN_BY_DISTANCE = _group(CYCLE, DEPTHS, LENGTHS)
RUN_BY_RANK = _group(SERIES, DEPTHS, 2, 3)  # lowest in its column or not; 1, 2 or more cards
RUN_ON_RUN = _group(CYCLE, 4, 2, 2)  # the step between them, depth, and whether each is one card
COLUMN_HEIGHT = _group(STAGES, DEEPEST + 1, FATES, FATES)  # with its next two stock cards
DEALT_ON_TAIL = _group(CYCLE, 3)  # the step between them, and the column's height
DEALT_BY_DISTANCE = _group(2, CYCLE, 3)  # the next row or the one after, and the column's height
CARD_COVER = _group(CYCLE, COVERS, 4, 2)  # of its best copy and its second, and if within reach
TAKERS = _group(5, CLASSES, CLASSES, CLASSES)  # a column's height, and its top three runs' takers
COLUMN_REACH = _group(2, HEIGHTS, HEIGHTS, 4)  # stock or none, height, runs in reach, empties
TOP_RUN_TAKER = _group(CYCLE, CLASSES, 3)  # its head's distance, its taker, its length
PROGRESS = _group(STAGES, CARDS // 4 + 1)
SPACE = _group(STAGES, 5, 4)  # empty columns, and further ones in reach of being emptied
PILE_RANK = _group(SERIES + 1, 3, 3)  # with the Aces in reserve for this series and the next
RULES = _group(2, 2, 2, STAGES)


LANES = 32  # the cycle, rounded up to a vector
OUTLINE = np.dtype(
    [
        ("cover", np.int8, LANES),
        *APPRAISAL.descr,
        ("heads", np.int8, DEEPEST + 1),  # by depth
        ("tails", np.int8, DEEPEST + 1),
        ("height", np.int8),  # in runs
        ("top_length", np.int8),
    ],
    align=True,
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
