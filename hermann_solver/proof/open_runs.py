"""Open runs: what lies under a dealt card is chosen only when it comes up.

The runs that one deal covers share their cards. An *open* one has no tail yet, and in a cleared
column no head either. A *cover* holds what a deal has not given out so far: the heads, the tails,
and the *joined* cards, which are all but the heads. To *close* a run is to give it its cards.

Each of the three is kept as four sets: the cards with at least one copy, two, three and four.
In its column an open run stands as a card beyond the pack's, which tells its deal.
"""

from typing import NewType

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import lowest_bit, without_lowest_bit
from dealkit.jit.kernel import Record, inline, kernel
from dealkit.jit.records import copy_record, on_stack
from dealkit.jit.splitmix import two_hashes
from hermann_solver.compiled.board import ROWS, Layout
from hermann_solver.compiled.column import (
    ALL_CARDS,
    BURIED_BITS,
    CYCLE,
    RUN_BITS,
    RUN_MASK,
    TAIL_BITS,
    UNSEEN,
    Card,
    CardSet,
    Column,
    Run,
    cards_of,
    head_of,
    make_run,
    tail_of,
)
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.states import Pool, replace_column

Cover = NewType("Cover", Record)
OpenRuns = NewType("OpenRuns", Record)

COPIES = 4
NO_RUN, OPEN_HEAD = -1, CYCLE  # in place of a head
_FIRST_MARK = UNSEEN + 1

COVER = np.dtype(
    [
        ("heads", np.int32, COPIES),
        ("tails", np.int32, COPIES),
        ("joined", np.int32, COPIES),
        ("key", np.uint64, 2),
        ("open", np.int32),  # the columns
        ("head", np.int8, COLUMNS),  # this and the next stay when a run is closed
        ("tail", np.int8, COLUMNS),
    ],
    align=True,
)
OPEN_RUNS = np.dtype([("key", np.uint64, 2), ("covers", COVER, ROWS)], align=True)


@inline
def open_run(deal: int) -> Run:
    return make_run(_FIRST_MARK + deal, 1)


@inline
def is_open(run: Run) -> bool:
    return tail_of(run) >= _FIRST_MARK


@inline
def deal_of(run: Run) -> int:
    return tail_of(run) - _FIRST_MARK


@inline
def closed_run(cover: Cover, index: int) -> Run:
    tail = int(cover["tail"][index])
    return make_run(tail, tail - cover["head"][index] + 1)


# The choices of an open run. After any of them, the cover's other runs can still be closed.


@inline
def heads_for(cover: Cover, index: int) -> CardSet:
    head = cover["head"][index]
    return int(cover["heads"][0]) if head == OPEN_HEAD else 1 << head


@inline
def tails_for(cover: Cover, head: Card) -> CardSet:
    return int(cover["tails"][0] & _reach(cover, head))


@inline
def _reach(cover: Cover, head: Card) -> CardSet:
    """The cards of the longest run from this head."""
    followers = lowest_bit(~(cover["joined"][0] >> (head + 1)))
    return ((2 << followers) - 1) << head


@inline
def barred_tail(layout: Layout, deal: int, index: int) -> CardSet:
    """The tail that the dealt card would have joined. That is another child of the deal."""
    return (1 << int(layout["stock"][deal, index])) >> 1


@inline
def outline(
    open_runs: OpenRuns, layout: Layout, index: int, run: Run
) -> tuple[CardSet, CardSet, CardSet]:
    """The heads, the tails and the cards that a run, open or not, can have."""
    if not is_open(run):
        return 1 << head_of(run), 1 << tail_of(run), cards_of(run)
    heads, tails, cards = _outline(open_runs["covers"][deal_of(run)], index)
    return heads, tails & ~barred_tail(layout, deal_of(run), index), cards


@inline
def _outline(cover: Cover, index: int) -> tuple[CardSet, CardSet, CardSet]:
    heads = waiting = heads_for(cover, index)
    tails = cards = 0
    while waiting:
        head, waiting = lowest_bit(waiting), without_lowest_bit(waiting)
        tails, cards = tails | tails_for(cover, head), cards | _reach(cover, head)
    return heads, tails, cards


# Closing runs.


@inline
def add_copies(copies: Integers, cards: CardSet) -> None:
    for at in range(COPIES - 1, 0, -1):
        copies[at] |= copies[at - 1] & cards
    copies[0] |= cards


@inline
def remove_copies(copies: Integers, cards: CardSet) -> None:
    for at in range(COPIES - 1):
        copies[at] &= copies[at + 1] | ~cards
    copies[COPIES - 1] &= ~cards


@inline
def close_run(cover: Cover, index: int, head: Card, tail: Card) -> None:
    if cover["head"][index] == OPEN_HEAD:
        remove_copies(cover["heads"], 1 << head)
    remove_copies(cover["tails"], 1 << tail)
    remove_copies(cover["joined"], (2 << tail) - (2 << head))
    cover["head"][index], cover["tail"][index] = head, tail
    cover["open"] ^= 1 << index


@inline
def barred_runs(cover: Cover, layout: Layout, deal: int) -> int:
    """The columns whose open runs have a barred choice."""
    columns, barred = int(cover["open"]), 0
    while columns:
        index, columns = lowest_bit(columns), without_lowest_bit(columns)
        tail = barred_tail(layout, deal, index) & cover["tails"][0]
        if tail:
            _, tails, _ = _outline(cover, index)
            barred |= (tails & tail != 0) << index
    return barred


@kernel
def avoids_the_bars(cover: Cover, layout: Layout, deal: int) -> bool:
    """Whether the runs can all be closed with no barred tail.

    If not, the state stands for no real position, and its search could be of any length.
    """
    columns = barred_runs(cover, layout, deal)
    if not columns:
        return True
    index, rest = lowest_bit(columns), on_stack(COVER)
    heads = heads_for(cover, index)
    while heads:
        head, heads = lowest_bit(heads), without_lowest_bit(heads)
        tails = tails_for(cover, head) & ~barred_tail(layout, deal, index)
        while tails:
            copy_record(rest, cover)
            close_run(rest, index, head, lowest_bit(tails))
            if avoids_the_bars(rest, layout, deal):
                return True
            tails = without_lowest_bit(tails)
    return False


@kernel
def close_forced_runs(open_runs: OpenRuns, deal: int) -> None:
    """Close those that have one choice, so that more equal states have equal keys."""
    cover = open_runs["covers"][deal]
    heads, columns = int(cover["heads"][0]), int(cover["open"])
    while columns:
        index, columns = lowest_bit(columns), without_lowest_bit(columns)
        if cover["head"][index] == OPEN_HEAD:
            if without_lowest_bit(heads):
                continue
            remove_copies(cover["heads"], heads)
            cover["head"][index] = lowest_bit(heads)
        tails = tails_for(cover, cover["head"][index])
        if not without_lowest_bit(tails):
            close_run(cover, index, cover["head"][index], lowest_bit(tails))
    _renew_key(open_runs, deal)


@kernel
def choose_run(
    pool: Pool, open_runs: OpenRuns, layout: Layout, deal: int, index: int, head: Card, tail: Card
) -> bool:
    """Close a run of a state, and those that it forces, unless it forces a barred tail."""
    cover = open_runs["covers"][deal]
    closed = int(cover["open"])
    close_run(cover, index, head, tail)
    if not avoids_the_bars(cover, layout, deal):
        return False
    close_forced_runs(open_runs, deal)
    closed ^= cover["open"]
    while closed:
        index, closed = lowest_bit(closed), without_lowest_bit(closed)
        column = pool["board"]["columns"][index]
        shift = BURIED_BITS + RUN_BITS * runs_above(column, deal)
        replace_column(pool, index, column ^ ((open_run(deal) ^ closed_run(cover, index)) << shift))
    return True


@inline
def runs_above(column: Column, deal: int) -> int:
    """How many lie on its open run of this deal."""
    count = 0
    while (column >> (BURIED_BITS + RUN_BITS * count)) & RUN_MASK != open_run(deal):
        count += 1
    return count


# Telling open runs apart.


@inline
def label_of(open_runs: OpenRuns, index: int, run: Run) -> int:
    """A hash of all that decides an open run's choices, now or after those of other runs."""
    cover = open_runs["covers"][deal_of(run)]
    head = int(cover["head"][index])
    label = two_hashes((run << TAIL_BITS) | head, 0)[0]
    if head == OPEN_HEAD:
        label += _hashes(cover["heads"], ALL_CARDS, 1)[0]
        tails = joined = ALL_CARDS
    else:
        tails = _reach(cover, head)
        joined = tails ^ (1 << head)
    label += _hashes(cover["tails"], tails, 3)[0] + _hashes(cover["joined"], joined, 5)[0]
    return int(np.int64(label))


@inline
def _renew_key(open_runs: OpenRuns, deal: int) -> None:
    """The joined cards follow from the heads and the tails."""
    cover, place = open_runs["covers"][deal], COLUMNS + 1 + 5 * deal
    first = second = np.uint64(0)
    if cover["open"] != 0:
        known_heads, columns = 0, int(cover["open"])
        while columns:
            index, columns = lowest_bit(columns), without_lowest_bit(columns)
            known_heads |= (cover["head"][index] + 1) << (TAIL_BITS * index)
        first, second = two_hashes(known_heads, place)
        tails = _hashes(cover["tails"], ALL_CARDS, place + 1)
        first, second = first + tails[0], second + tails[1]
        if cover["heads"][0]:
            heads = _hashes(cover["heads"], ALL_CARDS, place + 3)
            first, second = first + heads[0], second + heads[1]
    open_runs["key"][0] += first - cover["key"][0]
    open_runs["key"][1] += second - cover["key"][1]
    cover["key"][0], cover["key"][1] = first, second


@inline
def _hashes(copies: Integers, cards: CardSet, place: int) -> tuple[np.uint64, np.uint64]:
    """Of the copies of these cards. They take up two places of a key."""
    few = two_hashes(((copies[0] & cards) << CYCLE) | (copies[1] & cards), place)
    many = two_hashes(((copies[2] & cards) << CYCLE) | (copies[3] & cards), place + 1)
    return few[0] + many[0], few[1] + many[1]
