"""The real positions of a pool state from which the player may deal, one after another.

An *arrangement* gives each cleared column a head or leaves it empty, and then gives each head a
tail. These are twenty choices, which are counted through like the digits of an odometer. A choice
is kept as the set of cards still to be tried, of which the lowest is the present one.
"""

from typing import NewType

import numpy as np

from dealkit.jit.bits import highest_bit, lowest_bit, without_lowest_bit
from dealkit.jit.kernel import Record, inline, kernel
from dealkit.jit.splitmix import GOLDEN, draw_bit
from hermann_solver.compiled.board import BOARD
from hermann_solver.compiled.column import (
    CYCLE,
    KINGS,
    ONE_CARD_MORE,
    SERIES,
    Card,
    CardSet,
    make_run,
    tail_of,
    top_run,
    with_run,
)
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.states import CARD_LANES, Pool, cards_above_zero

Arrangement = NewType("Arrangement", Record)

EMPTY = CYCLE  # as the head of a cleared column

ARRANGEMENT = np.dtype(
    [
        ("board", BOARD),
        ("choices", np.int32, 2 * COLUMNS),
        ("count", np.int64),  # of the choices
        ("places", np.int8, CARD_LANES),  # as in the pool, for the cards not given out yet
        ("joined", np.int8, CARD_LANES),  # the loose cards that still lie on a card
        ("may_split", np.bool_),
        ("dice", np.uint64),  # unless 0, the state of a generator that makes the choices
    ],
    align=True,
)


@inline
def first_arrangement(arrangement: Arrangement, pool: Pool, may_split: bool) -> None:
    """`may_split` lets part of a run lie in a space, as it may if one need not be stuck to deal."""
    random_arrangement(arrangement, pool, may_split, np.uint64(0))


@inline
def random_arrangement(
    arrangement: Arrangement, pool: Pool, may_split: bool, dice: np.uint64
) -> None:
    arrangement["may_split"], arrangement["dice"] = may_split, dice
    _arrange(arrangement, pool, 0)


@inline
def next_arrangement(arrangement: Arrangement, pool: Pool, fixed: int = 0) -> bool:
    """Go on to the next one, and tell whether there is one. The first `fixed` choices stay."""
    choices = arrangement["choices"]
    for last in range(arrangement["count"] - 1, fixed - 1, -1):
        choices[last] = without_lowest_bit(choices[last])
        if choices[last]:
            _arrange(arrangement, pool, last + 1)
            return True
    return False


@inline
def next_tails(arrangement: Arrangement, pool: Pool) -> bool:
    """Go on to the next one with the same heads, and tell whether there is one."""
    cleared = 0
    for index in range(COLUMNS):
        cleared += pool["heights"][index] == 0
    return next_arrangement(arrangement, pool, cleared)


@kernel
def _arrange(arrangement: Arrangement, pool: Pool, kept: int) -> None:
    """Build the board, keeping the first choices as they are and starting the others afresh."""
    arrangement["board"], arrangement["count"] = pool["board"], 0
    for card in range(CARD_LANES):
        arrangement["places"][card] = pool["places"][card]
        arrangement["joined"][card] = pool["loose"][card] + min(pool["places"][card], 0)
    _give_heads(arrangement, pool, kept)
    _give_tails(arrangement, kept)


@inline
def _give_heads(arrangement: Arrangement, pool: Pool, kept: int) -> None:
    places, joined = arrangement["places"], arrangement["joined"]
    homeless, spaces = int(pool["homeless"]), pool["spaces"]
    for index in range(COLUMNS):
        if pool["heights"][index]:
            continue
        heads = homeless
        if spaces:
            heads |= 1 << EMPTY
            if arrangement["may_split"]:
                heads |= cards_above_zero(joined) & ~KINGS
        head = _choose(arrangement, heads, kept)
        spaces -= places[head] >= 0
        if head != EMPTY:
            joined[head] -= places[head] >= 0
            places[head] += 1
            homeless &= ~((places[head] >= 0) << head)
            arrangement["board"]["columns"][index] = with_run(0, make_run(head, 1))


@inline
def _give_tails(arrangement: Arrangement, kept: int) -> None:
    """The highest heads choose first. They have the fewest tails, so none is left without."""
    columns, places = arrangement["board"]["columns"], arrangement["places"]
    tails, heads, waiting = cards_above_zero(places) >> 1, 0, 0
    for index in range(COLUMNS):
        heads |= (columns[index] != 0) << tail_of(top_run(columns[index]))
        waiting |= (columns[index] != 0) << index
    while heads:
        head = highest_bit(heads)
        heads ^= 1 << head
        rest_of_series = (1 << (head - head % SERIES + SERIES)) - (1 << head)
        candidates = waiting
        while candidates:
            index = lowest_bit(candidates)
            candidates = without_lowest_bit(candidates)
            if tail_of(top_run(columns[index])) == head:
                tail = _choose(arrangement, tails & rest_of_series, kept)
                places[tail + 1] -= 1
                tails &= ~((places[tail + 1] == 0) << tail)
                columns[index] += (tail - head) * ONE_CARD_MORE
                waiting ^= 1 << index


@inline
def _choose(arrangement: Arrangement, cards: CardSet, kept: int) -> Card:
    if arrangement["dice"] and without_lowest_bit(cards):
        arrangement["dice"] += GOLDEN
        return draw_bit(arrangement["dice"], cards)
    at = arrangement["count"]
    arrangement["count"] += 1
    if at >= kept:
        arrangement["choices"][at] = cards
    return lowest_bit(arrangement["choices"][at])
