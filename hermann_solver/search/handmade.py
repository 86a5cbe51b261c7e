"""The hand-made evaluation: a weighted sum of the terms that weights.toml describes."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from dealkit.bits import bit_count, lowest_bit
from dealkit.kernel import Record, inline, kernel
from hermann_solver.packed.board import CARDS, Board, Layout
from hermann_solver.packed.column import (
    BLACK_ACE,
    CYCLE,
    RED_ACE,
    CardSet,
    buried_count,
    cards_of,
    head_of,
    is_ace,
    is_king,
    length_of,
    tail_of,
    top_run,
    without_top_run,
)
from hermann_solver.plain.position import COLUMNS

Weights = Record

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")
DEFAULT_WEIGHTS: dict[str, int] = tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
WEIGHTS = np.dtype([(name, np.int64) for name in DEFAULT_WEIGHTS])

LOOKAHEAD = 8  # cards of the pile
DEEPEST_COVER = 7
LONGEST_COLUMN = 9  # longer ones count as this long
EVERY_BYTE = 0x0101010101010101


def pack_weights(weights: Mapping[str, int]) -> Weights:
    packed: Weights = np.array([tuple(weights[name] for name in DEFAULT_WEIGHTS)], WEIGHTS)[0]
    return packed


@kernel
def cost_of(board: Board, layout: Layout, weights: Weights) -> int:
    cost: int = weights["unpiled"] * (CARDS - board["piled"])
    tails = heads = empty = 0
    shortest = second_shortest = LONGEST_COLUMN
    reserve = (board["aces"][0] > 0) << RED_ACE | (board["aces"][1] > 0) << BLACK_ACE
    covered = _upcoming(board, reserve, 0)
    for index in range(COLUMNS):
        column = board["columns"][index]
        if not column:
            empty += 1
            continue
        tails |= 1 << tail_of(top_run(column))
        heads |= 1 << head_of(top_run(column))
        runs, column_cost, column_covered = _survey_column(board, layout, weights, index)
        cost += column_cost
        covered |= column_covered
        second_shortest = min(second_shortest, max(shortest, runs))
        shortest = min(shortest, runs)

    cost += weights["joinable"] * bit_count(tails << 1 & heads)
    cost += weights["variety"] * bit_count(tails)
    cost += weights["second_shortest"] * second_shortest * (empty == 0)
    cost += weights["one_empty"] * (empty == 1)
    cost += weights["two_empty"] * (empty == 2)
    cost += weights["three_empty"] * (empty >= 3)
    return int(cost + _cover_cost(board, weights, covered))


@inline
def _survey_column(
    board: Board, layout: Layout, weights: Weights, index: int
) -> tuple[int, int, int]:
    """How many runs a column has, what it costs, and how it covers the pile's next cards."""
    column = board["columns"][index]
    buried = buried_count(column)
    cost: int = weights["buried"] * buried
    runs = covered = 0
    above = -1
    while top_run(column) or buried:
        run = top_run(column)
        if run:
            column = without_top_run(column)
        else:
            buried -= 1
            run = layout["buried"][index, buried]
        tail = tail_of(run)
        if is_ace(tail):  # it will leave by itself
            covered |= _upcoming(board, 1 << tail, runs)
            continue
        if above == tail + 1:  # face down, but in sequence
            cost += weights["link"]
            covered |= _upcoming(board, 1 << tail, runs)
        else:
            if runs:
                cost += weights["blocker"] + weights["king_blocker"] * is_king(above)
            covered |= _upcoming(board, 1 << tail, runs)
            runs += 1
        cost += weights["link"] * (length_of(run) - 1)
        covered |= _upcoming(board, cards_of(run), runs)
        above = head_of(run)
    return runs, cost, covered


@inline
def _upcoming(board: Board, cards: CardSet, cover: int) -> int:
    """Bit `8 * cover + n` is set if the card that the pile needs n cards later is in `cards`."""
    needed: int = board["needed"]
    ahead = (cards | cards << CYCLE) >> needed & (1 << LOOKAHEAD) - 1
    return ahead << LOOKAHEAD * min(cover, DEEPEST_COVER)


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
    for distance in range(min(LOOKAHEAD, CARDS - board["piled"])):
        cover = lowest_bit(covered >> distance & EVERY_BYTE) // LOOKAHEAD
        cost += by_distance[distance] * min(cover, DEEPEST_COVER)
    return cost
