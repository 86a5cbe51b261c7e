"""What the players' value network sees of a state. The shipped network depends on the order.

A card is described by its rank, or by its *distance*: how many cards later the pile needs it. A
run's *depth* is the number of runs on top of it, and its *taker* is the card that it could go on.
A card that a plan turns or deals is still unseen when the plan is valued, and is called *turning*.
"""

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import has_bit, lowest_bit, without_lowest_bit
from dealkit.jit.kernel import Record, Records, inline, kernel
from dealkit.jit.vectors import greatest, lanes_above, least, load, store
from dealkit.nn.features import FeatureGroup, FeatureGroups, feature
from hermann_solver.compiled.board import CARDS, ROWS, STAGES, Board, Layout, take_run
from hermann_solver.compiled.column import (
    ACES,
    ALL_CARDS,
    BLACK_ACE,
    CYCLE,
    RED_ACE,
    SERIES,
    UNSEEN,
    Card,
    CardSet,
    head_of,
    height_of,
    is_king,
    length_of,
    tail_of,
    top_run,
)
from hermann_solver.evaluation.origin import distance_from
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.states import CARD_LANES, Pool, cards_above_zero

# A card's *cover*: it is loose, a base, or at depth 1, 2, 3 or 4, as a run's tail or within one.
LOOSE_COVER, BASE_COVER, DEEP_COVER, ABSENT = 0, 1, 10, 11
COVERS = ABSENT + 1

# Where a run's taker is. By cover, the best one is occupied, at depth 1 or 2, deeper or absent.
FREE_TAKER, NO_TAKER = 0, 7  # a King has none
TAKER_BY_COVER = np.array([1, 1, 2, 3, 4, 5, 5, 5, 5, 5, 5, 6], np.int8)
TAKERS = NO_TAKER + 1

LENGTH_CLASS = (0, 0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5)
DISTANCE_CLASS = (0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7)
COPIES = 4  # stands for 0, 1, 2 and more
ODDS = 8  # classes of a chance

FEATURE_GROUPS = FeatureGroups()
_add = FEATURE_GROUPS.add

# For each column.
COLUMN = _add(STAGES, COLUMNS, 8, 2)  # its unseen and known runs, and if a card is turning
LAST_COLUMN = _add(6)  # its height, before the deal that leaves it out
COLUMN_REACH = _add(8, 8, 4, 2)  # height, runs that could leave, spaces, if stock is left

# For each known run.
RUN_BY_RANK = _add(SERIES, 5, 5, 3)  # depth, runs beneath, length
RUN_BY_DISTANCE = _add(CYCLE, 6, 6)  # depth, length
RUN_ON_RUN = _add(CYCLE, 4, 2, 2)  # the step between them, depth, whether each is one card
RUN_ORDER = _add(8, 8, 3)  # the distances of the one above and of this one, depth
RUN_TAKER = _add(TAKERS, COPIES, 4, 5)  # unseen takers, depth, runs beneath

# For each kind of card.
CARD_COVER = _add(CYCLE, COVERS, 2, COPIES)  # if one is uncovered, unseen copies
CARD_COPIES = _add(CYCLE, COPIES, 6)  # loose copies, half the cover of the second best
CARD_PLACES = _add(SERIES, 5, 5, COPIES)  # places + 2, least depth as a head, unseen copies

# For each kind of homeless card.
HOMELESS_BY_RANK = _add(SERIES, TAKERS, COPIES, 2)  # unseen takers, if there are two
HOMELESS_BY_DISTANCE = _add(CYCLE, 8)  # loose cards that follow it

# For the whole.
PILED = _add(STAGES, CARDS + 1)
PILE_RANK = _add(SERIES + 1, 3, 3)  # Aces in reserve for this series and the next
PILE_CHAIN = _add(14, 4, 2)  # the next cards that are at hand, spaces, if runs may go
SPACES = _add(STAGES, 5, 7, 3)  # further cleared columns, columns that could be cleared
SHORTEST = _add(STAGES, 5, 6, 7)  # the heights of the three shortest columns
TURNING = _add(6, ODDS, ODDS, 3)  # how many, the odds of moving on and of taking, spaces
RULES = _add(STAGES, 2, 2, 2)


# A layer stack values a best successor, a turning card or a deal; by stage, and by `pile=runs`.
SUCCESSOR, TURN, DEALING = range(3)
STACKS = FeatureGroup(0, 3, STAGES, 2)

# The residual network has stacks for a deal and for a turn, by stage and by `pile=runs`.
RESIDUAL_STACKS = FeatureGroup(0, 2, STAGES, 2)
DENSE_FEATURES = 19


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


RUNS_WITH_TAKERS = 3  # in a column

# What the columns' outlines add up to.
SURVEY = np.dtype(
    [
        ("best", np.int8, CARD_LANES),  # the cover of each card's best-placed copy
        ("second", np.int8, CARD_LANES),
        ("head_depth", np.int8, CARD_LANES),
        ("reach", np.int8, COLUMNS),
    ]
)


@kernel
def shared_features(
    pool: Pool, seen: Layout, origin: Card, outlines: Records, survey: Record, features: Integers
) -> int:
    """Fill in the features, and return how many there are."""
    _find_covers(pool, outlines, survey)
    _find_reach(pool, outlines, survey)
    found = _card_features(pool, seen, origin, survey, features)
    found = _homeless_features(pool, seen, origin, survey, features, found)
    found = _taker_features(pool, seen, outlines, survey, features, found)
    found = _pile_features(pool, seen, origin, survey, features, found)
    return _room_features(pool, seen, origin, outlines, survey, features, found)


@inline
def _find_covers(pool: Pool, outlines: Records, survey: Record) -> None:
    lanes = survey["best"]
    one, other = load(outlines[0]["cover"], lanes), load(outlines[1]["cover"], lanes)
    best, second = least(one, other), greatest(one, other)
    heads = least(load(outlines[0]["head_depth"], lanes), load(outlines[1]["head_depth"], lanes))
    for index in range(2, COLUMNS):
        cover = load(outlines[index]["cover"], lanes)
        best, second = least(best, cover), least(second, greatest(best, cover))
        heads = least(heads, load(outlines[index]["head_depth"], lanes))
    store(survey["best"], best)
    store(survey["second"], second)
    store(survey["head_depth"], heads)
    for card in range(CARD_LANES):
        _add_loose_copies(survey, card, pool["loose"][card])
    _add_loose_copies(survey, RED_ACE, pool["board"]["aces"][0])
    _add_loose_copies(survey, BLACK_ACE, pool["board"]["aces"][1])


@inline
def _add_loose_copies(survey: Record, card: Card, copies: int) -> None:
    """Without branches, which would be hard to foresee. LOOSE_COVER is 0."""
    best, second = survey["best"][card], survey["second"][card]
    survey["second"][card] = second * (copies == 0) + best * (copies == 1)
    survey["best"][card] = best * (copies == 0)


@inline
def _find_reach(pool: Pool, outlines: Records, survey: Record) -> None:
    """How many runs could leave each column, if a card could take any number of them."""
    placeable, open_columns = int(pool["placeable"]) & ((1 << CYCLE) - 1), 0
    for index in range(COLUMNS):
        survey["reach"][index] = 0
        open_columns |= (outlines[index]["is_turning"] == 0) << index
    has_grown = True
    while has_grown:
        has_grown = False
        for index in range(COLUMNS):
            outline, reach = outlines[index], survey["reach"][index]
            leaves = (placeable >> outline["heads"][reach]) & (open_columns >> index) & 1
            survey["reach"][index] = reach + leaves
            placeable |= (leaves * 2) << outline["tails"][reach + leaves]
            has_grown |= leaves != 0


@inline
def _card_features(
    pool: Pool, seen: Layout, origin: Card, survey: Record, features: Integers
) -> int:
    for card in range(CYCLE):
        distance, unseen = distance_from(card, origin), int(seen["unseen"][card])
        best, second = int(survey["best"][card]), int(survey["second"][card])
        is_uncovered = int(pool["places"][card + 1] > 0)
        places, head_depth = max(pool["places"][card] + 2, 0), int(survey["head_depth"][card])
        rank = card - SERIES * (card >= SERIES)
        features[card] = feature(CARD_COVER, distance, best, is_uncovered, unseen)
        features[CYCLE + card] = feature(
            CARD_COPIES, distance, int(pool["loose"][card]), second >> 1
        )
        features[2 * CYCLE + card] = feature(CARD_PLACES, rank, places, head_depth, unseen)
    return 3 * CYCLE


@inline
def _homeless_features(
    pool: Pool, seen: Layout, origin: Card, survey: Record, features: Integers, found: int
) -> int:
    homeless = int(pool["homeless"])
    while homeless:
        card, homeless = lowest_bit(homeless), without_lowest_bit(homeless)
        taker, unseen = _takers(pool, seen, survey, card)
        further_copies = -1 - pool["places"][card]
        followers = lowest_bit(~cards_above_zero(pool["loose"]) >> (card + 1))
        features[found] = feature(HOMELESS_BY_RANK, card % SERIES, taker, unseen, further_copies)
        features[found + 1] = feature(HOMELESS_BY_DISTANCE, distance_from(card, origin), followers)
        found += 2
    return found


@inline
def _taker_features(
    pool: Pool, seen: Layout, outlines: Records, survey: Record, features: Integers, found: int
) -> int:
    has_stock = int(pool["board"]["stage"] < ROWS)
    for index in range(COLUMNS):
        outline, height = outlines[index], int(pool["heights"][index])
        reach = int(survey["reach"][index])
        features[found] = feature(COLUMN_REACH, height, reach, pool["spaces"], has_stock)
        found += 1
        for number in range(min(outline["known"], RUNS_WITH_TAKERS)):
            taker, unseen = _takers(pool, seen, survey, outline["heads"][number])
            depth = number + outline["is_turning"]
            features[found] = feature(RUN_TAKER, taker, unseen, depth, height - depth - 1)
            found += 1
    return found


@inline
def _takers(pool: Pool, seen: Layout, survey: Record, head: Card) -> tuple[int, int]:
    """Where the best taker is, and how many are unseen. Without branches: FREE_TAKER is 0."""
    card, has_one = np.uint8(max(head - 1, 0)), not is_king(head)
    taker = TAKER_BY_COVER[np.uint8(survey["best"][card])] * (pool["places"][head] <= 0)
    return taker * has_one + NO_TAKER * (not has_one), int(seen["unseen"][card]) * has_one


@inline
def _pile_features(
    pool: Pool, seen: Layout, origin: Card, survey: Record, features: Integers, found: int
) -> int:
    board, covers = pool["board"], survey["best"]
    at_hand = ALL_CARDS & ~lanes_above(load(covers, covers), BASE_COVER)
    chain = min(lowest_bit(~((at_hand | at_hand << CYCLE) >> origin)), CARDS - board["piled"])
    stage, series, pile_runs = int(board["stage"]), origin // SERIES, int(seen["pile_runs"])
    rank = origin % SERIES if board["piled"] else SERIES
    aces, next_aces = int(board["aces"][series]), int(board["aces"][1 - series])
    any_time, any_king = int(seen["deal_any_time"]), int(seen["any_king"])
    features[found] = feature(PILED, stage, int(board["piled"]))
    features[found + 1] = feature(PILE_RANK, rank, aces, next_aces)
    features[found + 2] = feature(PILE_CHAIN, chain, pool["spaces"], pile_runs)
    features[found + 3] = feature(RULES, stage, any_time, pile_runs, any_king)
    return found + 4


@inline
def _room_features(
    pool: Pool,
    seen: Layout,
    origin: Card,
    outlines: Records,
    survey: Record,
    features: Integers,
    found: int,
) -> int:
    cleared = clearable = turning = 0
    wanting: CardSet = pool["homeless"]
    first = second = third = CARDS
    for index in range(COLUMNS):
        height, outline = int(pool["heights"][index]), outlines[index]
        cleared += height == 0
        height += CARDS * (height == 0)  # so that it is neither short nor clearable
        clearable += survey["reach"][index] == height
        turning += outline["is_turning"]
        wanting |= (outline["is_turning"] == 0) << outline["heads"][0]
        third = min(third, max(second, height))
        first, second = min(first, height), min(second, max(first, height))

    total, moving_on, taking = 1, 0, 0
    welcome, wanted = pool["placeable"] | ACES | (1 << origin), (wanting & ~pool["placeable"]) >> 1
    for card in range(CYCLE):
        total += seen["unseen"][card]
        moving_on += seen["unseen"][card] * has_bit(welcome, card)
        taking += seen["unseen"][card] * has_bit(wanted & ~ACES, card)

    stage, spaces = int(pool["board"]["stage"]), pool["spaces"]
    features[found] = feature(SPACES, stage, spaces, cleared - spaces, clearable)
    features[found + 1] = feature(SHORTEST, stage, first - 1, second - 1, third - 1)
    features[found + 2] = feature(
        TURNING, turning, 2 * ODDS * moving_on // total, 2 * ODDS * taking // total, spaces
    )
    return found + 3
