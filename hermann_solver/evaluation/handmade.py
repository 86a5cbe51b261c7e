"""The hand-made evaluation: a weighted sum of the terms that weights.toml describes."""

from collections.abc import Mapping
from typing import NewType

import numpy as np

from dealkit.jit.bits import bit_count, lowest_bit
from dealkit.jit.kernel import Record, Records, inline, kernel
from hermann_solver.compiled.board import CARDS, Board, Layout, take_run
from hermann_solver.compiled.column import (
    ALL_CARDS,
    BLACK_ACE,
    CYCLE,
    RED_ACE,
    SERIES,
    CardSet,
    buried_count,
    cards_of,
    head_of,
    is_ace,
    is_king,
    length_of,
    tail_of,
    top_run,
)
from hermann_solver.evaluation.weights import DEFAULT_WEIGHTS
from hermann_solver.plain.position import COLUMNS

Weights = NewType("Weights", Record)

WEIGHTS = np.dtype([(name, np.int64) for name in DEFAULT_WEIGHTS])

# What one column contributes. Bit `8 * cover + n` of `covered` is set if the card that the pile
# needs n cards from now lies under `cover` runs.
APPRAISAL = np.dtype(
    [
        ("covered", np.int64),
        ("cost", np.int32),
        ("tail", np.int32),  # of the top run, as a set of cards
        ("head", np.int32),
        ("runs", np.int32),
    ]
)

LOOKAHEAD = 8  # cards of the pile
DEEPEST_COVER = 7
LONGEST_COLUMN = 9  # longer ones count as this long
EVERY_BYTE = 0x0101010101010101


def pack_weights(weights: Mapping[str, int]) -> Weights:
    values = tuple(weights.get(name, 0) for name in DEFAULT_WEIGHTS)
    return Weights(np.array([values], WEIGHTS)[0])


@kernel
def cost_of(board: Board, layout: Layout, weights: Weights, appraisals: Records) -> int:
    for index in range(COLUMNS):
        appraise_column(board, layout, weights, index, appraisals[index])
    return total_cost(board, layout, weights, appraisals)


@inline
def appraise_column(
    board: Board, layout: Layout, weights: Weights, index: int, appraisal: Record
) -> None:
    column = board["columns"][index]
    appraisal["tail"] = 1 << tail_of(top_run(column)) if column else 0
    appraisal["head"] = 1 << head_of(top_run(column)) if column else 0
    cost = weights["buried"] * buried_count(column)
    runs = covered = 0
    above = -1
    while column:
        run, column = take_run(layout, index, column)
        tail = tail_of(run)
        covered |= _upcoming(board, layout, 1 << tail, runs)
        if is_ace(tail):  # it will leave by itself
            continue
        if above == tail + 1:  # face down, but in sequence
            cost += weights["link"]
        else:
            if runs:
                cost += weights["blocker"] + weights["king_blocker"] * is_king(above)
            runs += 1
        cost += weights["link"] * (length_of(run) - 1)
        covered |= _upcoming(board, layout, cards_of(run), runs)
        above = head_of(run)
    appraisal["runs"], appraisal["cost"], appraisal["covered"] = runs, cost, covered


@inline
def total_cost(board: Board, layout: Layout, weights: Weights, appraisals: Records) -> int:
    cost = weights["unpiled"] * (CARDS - board["piled"])
    tails = heads = empty = 0
    shortest = second_shortest = LONGEST_COLUMN
    reserve = ((board["aces"][0] > 0) << RED_ACE) | ((board["aces"][1] > 0) << BLACK_ACE)
    covered = _upcoming(board, layout, reserve, 0)
    for index in range(COLUMNS):
        appraisal = appraisals[index]
        cost += appraisal["cost"]
        covered |= appraisal["covered"]
        tails |= appraisal["tail"]
        heads |= appraisal["head"]
        empty += appraisal["runs"] == 0
        second_shortest = min(second_shortest, max(shortest, appraisal["runs"]))
        shortest = min(shortest, appraisal["runs"])

    cost += weights["joinable"] * bit_count((tails << 1) & heads)
    cost += weights["variety"] * bit_count(tails)
    cost += weights["second_shortest"] * second_shortest * (empty == 0)
    cost += weights["one_empty"] * (empty == 1)
    cost += weights["two_empty"] * (empty == 2)
    cost += weights["three_empty"] * (empty >= 3)
    return int(cost + _cover_cost(board, weights, covered))


@inline
def _upcoming(board: Board, layout: Layout, cards: CardSet, cover: int) -> int:
    """The bits of `covered` for these cards."""
    needed: int = board["needed"]
    cycles = (cards & ALL_CARDS) * (1 | (1 << CYCLE))
    ahead = cycles >> needed
    if layout["any_king"]:  # from the next King on, either series will do
        ahead |= (cycles >> (needed + SERIES)) & (-1 << (-needed % SERIES))
    return (ahead & ((1 << LOOKAHEAD) - 1)) << (LOOKAHEAD * min(cover, DEEPEST_COVER))


@inline
def _cover_cost(board: Board, weights: Weights, covered: int) -> int:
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
    cost = 0
    for distance in range(LOOKAHEAD):
        cover = min(lowest_bit((covered >> distance) & EVERY_BYTE) // LOOKAHEAD, DEEPEST_COVER)
        cost += by_distance[distance] * cover * (board["piled"] + distance < CARDS)
    return cost
