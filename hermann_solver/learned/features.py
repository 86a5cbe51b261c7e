"""What the network sees of a position: a list of features, each a row of its first layer.

A card is mostly described by its *distance*: how many cards later the pile needs it. A run's
*depth* is the number of runs on top of it, not counting Aces, which leave by themselves.

Most features belong to one column, and hold for as long as that column, the stage and the pile's
next card do. The rest tie the columns together, and come from each column's *outline*.
"""

from math import prod

import numpy as np

from dealkit.kernel import Integers, Record, Records, inline, kernel
from dealkit.vectors import greatest, least, load, store
from hermann_solver.packed.board import CARDS, NO_CARD, ROWS, STAGES, Board, Layout, take_run
from hermann_solver.packed.column import (
    ACES,
    BLACK_KING,
    CYCLE,
    RED_KING,
    SERIES,
    UNSEEN,
    Card,
    CardSet,
    head_of,
    is_ace,
    is_king,
    length_of,
    tail_of,
    top_run,
)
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

COPIES = 4  # of each card
ODDS = 8  # classes of a chance

_sizes: list[int] = []


def _family(*shape: int) -> int:
    """Reserve a feature for each combination of some values, and return the first."""
    _sizes.append(prod(shape))
    return sum(_sizes[:-1])


RUN_BY_DISTANCE = _family(CYCLE, DEPTHS, LENGTHS)
RUN_BY_RANK = _family(SERIES, DEPTHS, 2, 3)  # lowest in its column or not; 1, 2 or more cards
RUN_ON_RUN = _family(CYCLE, 4, 2, 2)  # the step between them, depth, and whether each is one card
COLUMN_HEIGHT = _family(STAGES, DEEPEST + 1, FATES, FATES)  # with its next two stock cards
DEALT_ON_TAIL = _family(CYCLE, 3)  # the step between them, and the column's height
DEALT_BY_DISTANCE = _family(2, CYCLE, 3)  # the next row or the one after, and the column's height
CARD_COVER = _family(CYCLE, COVERS, 4, 2)  # of its best copy and its second, and if within reach
TAKERS = _family(5, CLASSES, CLASSES, CLASSES)  # a column's height, and its top three runs' takers
COLUMN_REACH = _family(2, HEIGHTS, HEIGHTS, 4)  # stock or none, height, runs in reach, empties
TOP_RUN_TAKER = _family(CYCLE, CLASSES, 3)  # its head's distance, its taker, its length
PROGRESS = _family(STAGES, CARDS // 4 + 1)
SPACE = _family(STAGES, 5, 4)  # empty columns, and further ones in reach of being emptied
PILE_RANK = _family(SERIES + 1, 3, 3)  # with the Aces in reserve for this series and the next
RULES = _family(2, 2, 2, STAGES)
# Only a player's view has these.
UNSEEN_RUN = _family(STAGES, DEEPEST, 2)  # its depth, and if it is the lowest in its column
UNSEEN_COPIES = _family(CYCLE, COPIES + 1, 3)  # of a card, by distance, with its best seen copy
UNSEEN_TAKERS = _family(COPIES + 1, 2, 4, 3)  # of a top run: if one is uncovered, height, length
LUCK = _family(3, ODDS, ODDS)  # cards being turned; the odds that one moves on, and takes a run
FEATURES = sum(_sizes)

MOST_FEATURES = 3 * CARDS + 4 * COLUMNS + 2 * CYCLE + 4 * COLUMNS + 5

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

# Where the shared features are worked out.
SURVEY = np.dtype(
    [
        ("best", np.int8, LANES),  # the cover of each card's best-placed copy
        ("second", np.int8, LANES),
        ("reach", np.int8, COLUMNS),
    ]
)


@inline
def _distance(card: Card, origin: Card) -> int:
    return card - origin + CYCLE * (card < origin)


@inline
def origin_of(board: Board, layout: Layout) -> Card:
    """The card that distances count from. If either King will do, the one nearer at hand."""
    needed: Card = board["needed"]
    if needed != RED_KING or not (layout["any_king"] or board["piled"] == 0):
        return needed
    nearest, least_depth = RED_KING, CARDS
    for index in range(COLUMNS):
        column, depth = board["columns"][index], 0
        while column and depth < least_depth:
            run, column = take_run(layout, index, column)
            if is_king(head_of(run)):
                nearest, least_depth = head_of(run), depth
            depth += 1
    return nearest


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
        if head == UNSEEN:
            features[found] = UNSEEN_RUN + (board["stage"] * DEEPEST + height) * 2 + (column == 0)
            found += 1
        else:
            place = _distance(head, origin) * DEPTHS + depth
            features[found] = RUN_BY_DISTANCE + place * LENGTHS + LENGTH_CLASS[length]
            place = (head % SERIES * DEPTHS + depth) * 2 + (column == 0)
            features[found + 1] = RUN_BY_RANK + place * 3 + min(length - 1, 2)
            found += 2
        if above and head != UNSEEN and head_of(above) != UNSEEN:
            place = _distance(head_of(above), tail) * 4 + min(height - 1, 3)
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
        if card in (NO_CARD, UNSEEN):
            continue
        place = ahead * CYCLE + _distance(card, origin)
        features[found] = DEALT_BY_DISTANCE + place * 3 + min(height, 2)
        found += 1
        if height and not ahead:
            step = _distance(card, outline["tails"][0])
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
        features[distance] = CARD_COVER + place * 2 + (in_reach >> card & 1)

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
        place = (0 if head == UNSEEN else _distance(head, origin)) * CLASSES + top_taker
        features[found + 2] = TOP_RUN_TAKER + place * 3 + min(outline["top_length"] - 1, 2)
        found += 3

    series = int(origin >= BLACK_KING)
    aces = min(board["aces"][series], 2) * 3 + min(board["aces"][1 - series], 2)
    rules = layout["deal_any_time"] * 4 + layout["pile_runs"] * 2 + layout["any_king"]
    features[found] = PROGRESS + stage * (CARDS // 4 + 1) + board["piled"] // 4
    features[found + 1] = SPACE + (stage * 5 + min(empty, 4)) * 4 + min(clearable, 3)
    features[found + 2] = PILE_RANK + (origin % SERIES if board["piled"] else SERIES) * 9 + aces
    features[found + 3] = RULES + rules * STAGES + stage
    found += 4
    if layout["is_view"]:
        return _unseen_features(layout, origin, outlines, survey, features, found)
    return found


@inline
def _unseen_features(
    layout: Layout, origin: Card, outlines: Records, survey: Record, features: Integers, found: int
) -> int:
    unseen = layout["unseen"]
    turning = tails = heads = 0
    for index in range(COLUMNS):
        outline = outlines[index]
        if not outline["height"]:
            continue
        head = outline["heads"][0]
        if head == UNSEEN:
            turning += 1
            continue
        tails |= 1 << outline["tails"][0]
        if not is_king(head):
            heads |= 1 << head
            place = (unseen[head - 1] * 2 + (survey["best"][head - 1] == 0)) * 4
            place = (place + min(outline["height"] - 1, 3)) * 3
            features[found] = UNSEEN_TAKERS + place + min(outline["top_length"] - 1, 2)
            found += 1

    total, moving_on, taking = 1, 0, 0
    for card in range(CYCLE):
        place = _distance(card, origin) * (COPIES + 1) + unseen[card]
        features[found + card] = UNSEEN_COPIES + place * 3 + min(survey["best"][card] + 1 >> 1, 2)
        total += unseen[card]
        moving_on += unseen[card] * ((tails << 1 | ACES | 1 << origin) >> card & 1)
        taking += unseen[card] * (heads >> card + 1 & 1)
    place = min(turning, 2) * ODDS + min(2 * ODDS * moving_on // total, ODDS - 1)
    features[found + CYCLE] = LUCK + place * ODDS + min(2 * ODDS * taking // total, ODDS - 1)
    return found + CYCLE + 1


@inline
def _find_covers(outlines: Records, survey: Record) -> None:
    one, other = load(outlines[0]["cover"], LANES), load(outlines[1]["cover"], LANES)
    best, second = least(one, other), greatest(one, other)
    for index in range(2, COLUMNS):
        cover = load(outlines[index]["cover"], LANES)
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
                uncovered << 1 >> (outline["heads"][reach] & 31)
            )
            reach += leaves & 1
            uncovered |= (reach < outline["height"]) << (outline["tails"][reach] & 31)
            survey["reach"][index] = reach
            progress |= leaves & 1 != 0
    return uncovered


@inline
def _taker_class(outline: Record, survey: Record, depth: int) -> int:
    head = outline["heads"][depth]
    if depth >= outline["height"] or head == UNSEEN:
        return NO_RUN
    return NO_TAKER if is_king(head) else COVER_CLASS[survey["best"][head - 1]]
