"""The real positions of a pool state from which the player may deal, one after another.

An *arrangement* gives each cleared column a head or leaves it empty, and then gives each head a
tail. These choices are made by chance, or counted through.
"""

from typing import NewType

import numpy as np

from dealkit.jit.bits import highest_bit, lowest_bit, without_lowest_bit
from dealkit.jit.kernel import Record, inline, kernel
from dealkit.jit.records import copy_record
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
from hermann_solver.pool.odometer import ODOMETER, begin_passes, choose, next_pass
from hermann_solver.pool.states import CARD_LANES, Pool, cards_above_zero

Arrangement = NewType("Arrangement", Record)

EMPTY = CYCLE  # as the head of a cleared column

ARRANGEMENT = np.dtype(
    [
        ("board", BOARD),
        ("odometer", ODOMETER),
        ("places", np.int8, CARD_LANES),  # as in the pool, for the cards not given out yet
        ("joined", np.int8, CARD_LANES),  # the loose cards that still lie on a card
        ("may_split", np.bool_),
        ("dice", np.uint64),  # unless 0, the state of a generator that makes the choices
    ],
    align=True,
)


@inline
def first_arrangement(arrangement: Arrangement, pool: Pool) -> None:
    random_arrangement(arrangement, pool, False, np.uint64(0))


@inline
def random_arrangement(
    arrangement: Arrangement, pool: Pool, may_split: bool, dice: np.uint64
) -> None:
    """`may_split` lets part of a run lie in a space, as it may if one need not be stuck to deal."""
    arrangement["may_split"], arrangement["dice"] = may_split, dice
    begin_passes(arrangement["odometer"])
    _arrange(arrangement, pool)


@inline
def next_tails(arrangement: Arrangement, pool: Pool) -> bool:
    """Go on to the next one with the same heads, and tell whether there is one."""
    cleared = 0
    for index in range(COLUMNS):
        cleared += pool["heights"][index] == 0
    if not next_pass(arrangement["odometer"], cleared):
        return False
    _arrange(arrangement, pool)
    return True


@kernel
def _arrange(arrangement: Arrangement, pool: Pool) -> None:
    copy_record(arrangement["board"], pool["board"])
    for card in range(CARD_LANES):
        arrangement["places"][card] = pool["places"][card]
        arrangement["joined"][card] = pool["loose"][card] + min(pool["places"][card], 0)
    _give_heads(arrangement, pool)
    _give_tails(arrangement)


@inline
def _give_heads(arrangement: Arrangement, pool: Pool) -> None:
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
        head = _choose(arrangement, heads)
        spaces -= places[head] >= 0
        if head != EMPTY:
            joined[head] -= places[head] >= 0
            places[head] += 1
            homeless &= ~((places[head] >= 0) << head)
            arrangement["board"]["columns"][index] = with_run(0, make_run(head, 1))


@inline
def _give_tails(arrangement: Arrangement) -> None:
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
                tail = _choose(arrangement, tails & rest_of_series)
                places[tail + 1] -= 1
                tails &= ~((places[tail + 1] == 0) << tail)
                columns[index] += (tail - head) * ONE_CARD_MORE
                waiting ^= 1 << index


@inline
def _choose(arrangement: Arrangement, cards: CardSet) -> Card:
    if arrangement["dice"] and without_lowest_bit(cards):
        arrangement["dice"] += GOLDEN
        return draw_bit(arrangement["dice"], cards)
    return choose(arrangement["odometer"], cards)
