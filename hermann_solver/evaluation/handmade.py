"""The hand-made evaluation: a weighted sum of the terms that weights.toml describes.

Most terms belong to one column. Their sum is the column's *appraisal*, and is kept in a cache.
"""

from collections.abc import Mapping
from typing import NewType

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count
from dealkit.jit.kernel import Record, inline, kernel, new_record
from dealkit.jit.splitmix import GOLDEN
from dealkit.jit.vectors import least, load, store
from hermann_solver.compiled.board import CARDS, Board, Layout, take_run
from hermann_solver.compiled.column import (
    BLACK_ACE,
    CYCLE,
    KINGS,
    RED_ACE,
    SERIES,
    CardSet,
    Column,
    buried_count,
    head_of,
    is_ace,
    is_king,
    length_of,
    tail_of,
    top_run,
)
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.states import CARD_LANES, Pool, base_of

Weights = NewType("Weights", Record)
Appraiser = NewType("Appraiser", Record)

DEEPEST_COVER = 7
LONGEST_COLUMN = 9  # longer ones count as this long
CACHE_BITS = 8

APPRAISAL = np.dtype(
    [
        ("cover", np.int8, CARD_LANES),  # the runs that lie on each card's best-placed copy
        ("column", np.int64),
        ("era", np.int64),
        ("cost", np.int32),
        ("runs", np.int32),
    ]
)
APPRAISER = np.dtype(
    [
        ("appraisals", APPRAISAL, (COLUMNS, 1 << CACHE_BITS)),
        ("cover", np.int8, CARD_LANES),  # as in an appraisal, for the position at hand
        ("era", np.int64),  # the appraisals of earlier eras are out of date
    ]
)


def pack_weights(weights: Mapping[str, int]) -> Weights:
    return Weights(np.array([tuple(weights.values())], [(name, np.int64) for name in weights])[0])


def new_appraiser() -> Appraiser:
    """It serves for one deal and one set of weights, and for others after `forget_appraisals`."""
    appraiser = Appraiser(new_record(APPRAISER))
    appraiser["era"] = 1
    return appraiser


@inline
def forget_appraisals(appraiser: Appraiser) -> None:
    appraiser["era"] += 1


@kernel
def cost_of(board: Board, layout: Layout, weights: Weights, appraiser: Appraiser) -> int:
    cover = appraiser["cover"]
    for card in range(CARD_LANES):
        cover[card] = DEEPEST_COVER
    cost = tails = heads = empty = 0
    shortest = second_shortest = LONGEST_COLUMN
    for index in range(COLUMNS):
        column = board["columns"][index]
        appraisal = _appraise(appraiser, layout, weights, index, column)
        cost += appraisal["cost"]
        if column:
            tails |= 1 << tail_of(top_run(column))
            heads |= 1 << head_of(top_run(column))
        empty += appraisal["runs"] == 0
        second_shortest = min(second_shortest, max(shortest, appraisal["runs"]))
        shortest = min(shortest, appraisal["runs"])
    cost += weights["second_shortest"] * second_shortest * (empty == 0)
    cost += _room_cost(weights, tails << 1, heads, empty)
    return int(cost + _pile_cost(board, layout, weights, cover))


@inline
def cost_of_pool(pool: Pool, layout: Layout, weights: Weights, appraiser: Appraiser) -> int:
    """The like sum for a state of the pool, with the terms of guide.toml."""
    board, cover = pool["board"], appraiser["cover"]
    loose = 0
    for card in range(CARD_LANES):
        cover[card] = DEEPEST_COVER * (pool["loose"][card] == 0)
        loose += pool["loose"][card]
    cost, bases = weights["loose"] * loose, 0
    for index in range(COLUMNS):
        if pool["heights"][index]:
            appraisal = _appraise(appraiser, layout, weights, index, board["columns"][index])
            cost += appraisal["cost"] + (weights["squared_runs"] * appraisal["runs"] ** 2 >> 3)
            bases |= 1 << base_of(pool, index)
        else:
            cost += weights["cleared"]
    cost += weights["homeless_king"] * bit_count(pool["homeless"] & KINGS)
    cost += _room_cost(weights, pool["placeable"], bases, pool["spaces"])
    return int(cost + _pile_cost(board, layout, weights, cover))


@inline
def _appraise(
    appraiser: Appraiser, layout: Layout, weights: Weights, index: int, column: Column
) -> Record:
    """Return the column's appraisal, and lower the position's `cover` to the column's."""
    slot = (np.uint64(column) * GOLDEN) >> np.uint64(64 - CACHE_BITS)
    appraisal: Record = appraiser["appraisals"][index, slot]
    if appraisal["column"] != column or appraisal["era"] != appraiser["era"]:
        appraisal["column"], appraisal["era"] = column, appraiser["era"]
        _fill_appraisal(appraisal, layout, weights, index, column)
    cover = appraiser["cover"]
    store(cover, least(load(cover, cover), load(appraisal["cover"], cover)))
    return appraisal


@kernel
def _fill_appraisal(
    appraisal: Record, layout: Layout, weights: Weights, index: int, column: Column
) -> None:
    cover = appraisal["cover"]
    for card in range(CARD_LANES):
        cover[card] = DEEPEST_COVER
    cost, runs, above = weights["buried"] * buried_count(column), 0, -1
    while column:
        run, column = take_run(layout, index, column)
        tail = tail_of(run)
        cover[tail] = min(cover[tail], runs)
        if is_ace(tail):  # it will leave by itself
            continue
        if above == tail + 1:  # face down, but in sequence
            cost += weights["link"]
        else:
            if runs:
                cost += weights["blocker"] + weights["king_blocker"] * is_king(above)
            runs += 1
        cost += weights["link"] * (length_of(run) - 1)
        above = head_of(run)
        for card in range(above, tail):
            cover[card] = min(cover[card], runs)
    appraisal["runs"], appraisal["cost"] = runs, cost


@inline
def _room_cost(weights: Weights, placeable: CardSet, heads: CardSet, empty: int) -> int:
    cost = weights["joinable"] * bit_count(placeable & heads)
    cost += weights["variety"] * bit_count(placeable)
    cost += weights["one_empty"] * (empty == 1)
    cost += weights["two_empty"] * (empty == 2)
    cost += weights["three_empty"] * (empty >= 3)
    return int(cost)


@inline
def _pile_cost(board: Board, layout: Layout, weights: Weights, cover: Integers) -> int:
    cover[RED_ACE] *= board["aces"][0] == 0
    cover[BLACK_ACE] *= board["aces"][1] == 0
    by_distance = (
        weights["cover_1"],
        weights["cover_2"],
        weights["cover_3"],
        weights["cover_4"],
        weights["cover_5"],
        weights["cover_6"],
        weights["cover_7"],
        weights["cover_8"],
    )
    unpiled, card, is_either_series = CARDS - board["piled"], int(board["needed"]), False
    cost = weights["unpiled"] * unpiled
    for distance in range(len(by_distance)):
        depth = cover[card]
        if layout["any_king"]:
            is_either_series |= is_king(card)
            if is_either_series:
                depth = min(depth, cover[(card + SERIES) % CYCLE])
        cost += by_distance[distance] * depth * (distance < unpiled)
        card = 0 if card == CYCLE - 1 else card + 1
    return int(cost)
