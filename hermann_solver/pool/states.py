"""The pool: one state for all the positions that reversible moves connect.

docs/internals/proofs.md has the pictures and the proof. The head of each column's top run is that
column's *base*. The cards on the bases are *loose*, as are all cards in a *cleared* column, which
is one that has lost all its own runs. A state counts the loose cards, and forgets which lies where.

A loose card lies on the card before it if one is free. If none is, it is *homeless*, and takes up
a cleared column. The cleared columns that are left over are the *spaces*.

A *step* changes the state: a base comes loose, or cards go to the pile.

    14        13     9 8      4 3      0
    | to pile |  last  |  first | source |      the source is a column, or LOOSE
"""

from typing import NewType

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import has_bit, lowest_bit, without_lowest_bit
from dealkit.jit.kernel import Record, inline, kernel
from dealkit.jit.splitmix import two_hashes
from dealkit.jit.vectors import lanes_above, load
from hermann_solver.compiled.board import BOARD, ROWS, Board, Layout
from hermann_solver.compiled.column import (
    TAIL_BITS,
    TAIL_MASK,
    UNSEEN,
    Card,
    CardSet,
    Column,
    head_of,
    height_of,
    length_of,
    make_run,
    tail_of,
    top_run,
    without_cards,
    without_top_run,
)
from hermann_solver.compiled.moves import pile_up, pile_waiting_ace, settled, wanted_cards
from hermann_solver.plain.position import COLUMNS

Pool = NewType("Pool", Record)
PoolStep = int

LOOSE = COLUMNS
# Each base can come loose. Each King, of five sources, can take 12 lengths of run to the pile.
MOST_STEPS = COLUMNS + 2 * 5 * 12
COLUMN_LANES, CARD_LANES = 16, 32  # rounded up to a vector

_FIRST, _LAST, _TO_PILE = 4, 4 + TAIL_BITS, 4 + 2 * TAIL_BITS

POOL = np.dtype(
    [
        ("board", BOARD),  # each column ends in its base, and a cleared one is empty
        ("heights", np.int8, COLUMN_LANES),
        ("loose", np.int8, CARD_LANES),
        ("places", np.int8, CARD_LANES),  # for a card: free cards before it, less homeless copies
        ("placeable", np.int32),  # the cards with places above 0
        ("homeless", np.int32),  # and below 0
        ("spaces", np.int64),
        ("columns_key", np.uint64, 2),
    ],
    align=True,
)


@inline
def loosening(source: int, base: Card) -> PoolStep:
    return (base << _LAST) | (base << _FIRST) | source


@inline
def piling(source: int, first: Card, last: Card) -> PoolStep:
    return (1 << _TO_PILE) | (last << _LAST) | (first << _FIRST) | source


@inline
def step_source(step: PoolStep) -> int:
    return step & ((1 << _FIRST) - 1)


@inline
def first_card(step: PoolStep) -> Card:
    return (step >> _FIRST) & TAIL_MASK


@inline
def last_card(step: PoolStep) -> Card:
    return (step >> _LAST) & TAIL_MASK


@inline
def is_piling(step: PoolStep) -> bool:
    return has_bit(step, _TO_PILE)


@inline
def base_of(pool: Pool, index: int) -> Card:
    return tail_of(top_run(pool["board"]["columns"][index]))


@kernel
def fill_pool(pool: Pool, board: Board, layout: Layout) -> None:
    """Make `pool` the state of a real position."""
    pool["board"] = board
    for card in range(CARD_LANES):
        pool["loose"][card] = pool["places"][card] = 0
    pool["placeable"] = pool["homeless"] = pool["spaces"] = 0
    pool["columns_key"][0] = pool["columns_key"][1] = 0
    for index in range(COLUMNS):
        _expose(pool, layout, index, board["columns"][index])


@inline
def pool_key(pool: Pool) -> tuple[np.uint64, np.uint64]:
    """Two independent hashes. The loose cards follow from where all the others are."""
    board = pool["board"]
    aces = (board["aces"][0] << 8) | board["aces"][1]
    status = (aces << 24) | (board["piled"] << 16) | (board["needed"] << 8) | board["stage"]
    first, second = two_hashes(status, COLUMNS)
    return pool["columns_key"][0] + first, pool["columns_key"][1] + second


@inline
def list_steps(pool: Pool, layout: Layout, steps: Integers) -> tuple[int, CardSet]:
    """Write the steps into `steps`. Return their number, and the cards that want a place.

    Those are the bases, the homeless cards, and any card that follows one that could be piled.
    """
    may_move = -1 if pool["spaces"] else int(pool["placeable"])
    wanted = wanted_cards(pool["board"], layout)
    count = movers = 0
    for index in range(COLUMNS):
        if pool["heights"][index]:
            base = base_of(pool, index)
            movers |= 1 << base
            steps[count] = loosening(index, base)
            count += has_bit(may_move, base)
            if has_bit(wanted, base):
                count, movers = _add_piling(
                    pool, layout, index, base, may_move, steps, count, movers
                )
    while wanted:
        card = lowest_bit(wanted)
        if pool["loose"][card]:
            count, movers = _add_piling(pool, layout, LOOSE, card, may_move, steps, count, movers)
        wanted = without_lowest_bit(wanted)
    return count, movers | pool["homeless"]


@inline
def _add_piling(
    pool: Pool,
    layout: Layout,
    source: int,
    first: Card,
    may_move: CardSet,
    steps: Integers,
    count: int,
    movers: CardSet,
) -> tuple[int, CardSet]:
    """Add the steps that pile a run from `first` on. Return the new `count` and `movers`.

    The last card piled must be uncovered, so the card that would lie on it must be able to move.
    """
    last = first
    while True:
        movers |= 1 << (last + 1)
        steps[count] = piling(source, first, last)
        count += has_bit(may_move, last + 1)
        last += 1
        if not (layout["pile_runs"] and pool["loose"][last]):
            return count, movers


@inline
def can_be_undone(pool: Pool, step: PoolStep) -> bool:
    """Whether the step loosens a column's only run. That can move back, so the step is safe."""
    return not is_piling(step) and pool["heights"][step_source(step)] == 1


@inline
def take_pool_step(pool: Pool, layout: Layout, step: PoolStep) -> None:
    board, source, first, last = pool["board"], step_source(step), first_card(step), last_card(step)
    if is_piling(step):
        _take_place(pool, last + 1)
        for card in range(first + (source != LOOSE), last + 1):
            pool["loose"][card] -= 1
        if source == LOOSE:
            _give_place(pool, first)
        pile_up(board, layout, make_run(last, last - first + 1))
    else:
        _take_place(pool, first)
        pool["loose"][first] += 1
    if source != LOOSE:
        _take_from_key(pool, source)
        _expose(pool, layout, source, without_top_run(board["columns"][source]))
    pile_waiting_ace(board, layout)


@inline
def may_deal(pool: Pool, layout: Layout) -> bool:
    has_stock = pool["board"]["stage"] < ROWS
    return bool(has_stock and (layout["deal_any_time"] or is_stuck(pool, layout)))


@inline
def is_stuck(pool: Pool, layout: Layout) -> bool:
    """Whether the state's positions may deal under `deal=stuck`, once all runs are joined."""
    wanted = wanted_cards(pool["board"], layout)
    offered = int(pool["placeable"]) >> 1  # the uncovered cards
    for index in range(COLUMNS):
        if pool["heights"][index]:
            if has_bit(pool["placeable"], base_of(pool, index)):
                return False
            offered |= layout["pile_runs"] << base_of(pool, index)
    if layout["pile_runs"]:
        offered |= cards_above_zero(pool["loose"])
    return not offered & wanted


@inline
def cards_above_zero(counts: Integers) -> CardSet:
    return lanes_above(load(counts, counts), 0)


@inline
def _expose(pool: Pool, layout: Layout, index: int, column: Column) -> None:
    """Put a column into the state: its top run's head is the base, and the rest come loose."""
    column = settled(pool["board"], layout, index, column)
    if column:
        run = top_run(column)
        for card in range(head_of(run) + 1, tail_of(run) + 1):
            pool["loose"][card] += 1
        _give_place(pool, tail_of(run) + 1)
        column = without_cards(column, length_of(run) - 1)
    else:
        pool["spaces"] += 1
    pool["heights"][index] = height_of(column)
    _put_column(pool, index, column)


@inline
def replace_column(pool: Pool, index: int, column: Column) -> None:
    """The new one must have the same base and the same height."""
    _take_from_key(pool, index)
    _put_column(pool, index, column)


@inline
def _put_column(pool: Pool, index: int, column: Column) -> None:
    pool["board"]["columns"][index] = column
    first, second = two_hashes(column, index)
    pool["columns_key"][0] += first
    pool["columns_key"][1] += second


@inline
def _take_from_key(pool: Pool, index: int) -> None:
    first, second = two_hashes(pool["board"]["columns"][index], index)
    pool["columns_key"][0] -= first
    pool["columns_key"][1] -= second


@inline
def _give_place(pool: Pool, card: Card) -> None:
    pool["spaces"] += pool["places"][card] < 0
    _set_places(pool, card, pool["places"][card] + 1)


@inline
def _take_place(pool: Pool, card: Card) -> None:
    pool["spaces"] -= pool["places"][card] <= 0
    _set_places(pool, card, pool["places"][card] - 1)


@inline
def _set_places(pool: Pool, card: Card, places: int) -> None:
    others = ~(1 << card)
    pool["places"][card] = places
    pool["placeable"] = (pool["placeable"] & others) | ((places > 0) << card)
    pool["homeless"] = (pool["homeless"] & others) | ((places < 0) << card)


# The players' states differ in one way: a column's lowest run always counts as loose.
#
# It can move away and back, so this loses nothing. A position then has one state, however it arose.


@kernel
def enter_pool(pool: Pool, board: Board, layout: Layout) -> None:
    fill_pool(pool, board, layout)
    for index in range(COLUMNS):
        _loosen_lowest(pool, layout, index)


@kernel
def advance(pool: Pool, layout: Layout, step: PoolStep) -> None:
    take_pool_step(pool, layout, step)
    if step_source(step) != LOOSE:
        _loosen_lowest(pool, layout, step_source(step))


@kernel
def _loosen_lowest(pool: Pool, layout: Layout, index: int) -> None:
    if pool["heights"][index] == 1 and base_of(pool, index) != UNSEEN:
        take_pool_step(pool, layout, loosening(index, base_of(pool, index)))
