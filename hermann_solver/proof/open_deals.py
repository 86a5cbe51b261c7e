"""The deals from a state, each of which stands for many arrangements.

They differ in the cleared columns that stay empty, in the runs that lie split in a space, and in
the runs that a dealt card joins or does not cover. All other runs stay open.
"""

from dealkit.jit.bits import has_bit, lowest_bit, without_lowest_bit
from dealkit.jit.kernel import inline, kernel
from dealkit.jit.records import copy_record
from dealkit.jit.vectors import add, lanes_above, least, load, zeros
from hermann_solver.compiled.board import NO_CARD, Board, Layout
from hermann_solver.compiled.column import (
    ALL_CARDS,
    Card,
    is_ace,
    is_king,
    with_run,
    without_top_run,
)
from hermann_solver.compiled.moves import DEAL, play
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.odometer import Odometer, choose
from hermann_solver.pool.states import Pool, base_of
from hermann_solver.proof.open_runs import (
    NO_RUN,
    OPEN_HEAD,
    Cover,
    OpenRuns,
    add_copies,
    avoids_the_bars,
    close_forced_runs,
    close_run,
    closed_run,
    heads_for,
    open_run,
    remove_copies,
    tails_for,
)

# The options of a choice are tried in the order of their numbers.
_FILLED, _EMPTY = 0, 1
_JOINED, _COVERED = 0, 1
_NO_SPLIT = 0  # a King, which is never joined


@kernel
def deal_openly(
    arrival: Board, open_runs: OpenRuns, pool: Pool, layout: Layout, odometer: Odometer
) -> bool:
    """Make the odometer's deal from the state, and tell whether it stands for any arrangement."""
    deal = pool["board"]["stage"]
    cover = open_runs["covers"][deal]
    _gather_loose_cards(cover, pool)
    empty = pool["spaces"]
    if layout["deal_any_time"]:
        empty = _split_runs(cover, empty, odometer)
    _open_top_runs(cover, pool, empty, odometer)
    for index in range(COLUMNS):
        if has_bit(cover["open"], index):
            _meet_the_card(cover, pool, index, layout["stock"][deal, index], odometer)
    if not avoids_the_bars(cover, layout, deal):
        return False
    close_forced_runs(open_runs, deal)
    copy_record(arrival, pool["board"])
    for index in range(COLUMNS):
        if cover["head"][index] != NO_RUN:
            run = open_run(deal) if has_bit(cover["open"], index) else closed_run(cover, index)
            arrival["columns"][index] = with_run(without_top_run(arrival["columns"][index]), run)
    play(arrival, layout, DEAL)
    return True


@inline
def write_arrangement(arrangement: Board, cover: Cover) -> None:
    """The top runs from which a deal was made, once all of them are closed."""
    for index in range(COLUMNS):
        is_empty = cover["head"][index] == NO_RUN
        arrangement["columns"][index] = 0 if is_empty else with_run(0, closed_run(cover, index))


@inline
def _gather_loose_cards(cover: Cover, pool: Pool) -> None:
    """The homeless cards are heads, the other loose ones are joined, and each place is a tail."""
    places = load(pool["places"], pool["places"])
    joined = add(load(pool["loose"], pool["loose"]), least(places, zeros(pool["places"])))
    cover["heads"][0] = ALL_CARDS & ~lanes_above(places, -1)
    cover["heads"][1] = ALL_CARDS & ~lanes_above(places, -2)
    cover["heads"][2] = ALL_CARDS & ~lanes_above(places, -3)
    cover["heads"][3] = ALL_CARDS & ~lanes_above(places, -4)
    cover["tails"][0], cover["joined"][0] = lanes_above(places, 0) >> 1, lanes_above(joined, 0)
    cover["tails"][1], cover["joined"][1] = lanes_above(places, 1) >> 1, lanes_above(joined, 1)
    cover["tails"][2], cover["joined"][2] = lanes_above(places, 2) >> 1, lanes_above(joined, 2)
    cover["tails"][3], cover["joined"][3] = lanes_above(places, 3) >> 1, lanes_above(joined, 3)


@inline
def _split_runs(cover: Cover, spaces: int, odometer: Odometer) -> int:
    """Let joined cards head spaces, the highest card first. Return how many spaces are left."""
    card = 0
    while spaces:
        card = choose(odometer, (1 << _NO_SPLIT) | (cover["joined"][0] & (-1 << card)))
        if card == _NO_SPLIT:
            break
        remove_copies(cover["joined"], 1 << card)
        add_copies(cover["heads"], 1 << card)
        add_copies(cover["tails"], 1 << (card - 1))
        spaces -= 1
    return spaces


@inline
def _open_top_runs(cover: Cover, pool: Pool, empty: int, odometer: Odometer) -> None:
    """Every column has one, but for so many of the cleared columns."""
    filled = -empty
    for index in range(COLUMNS):
        filled += pool["heights"][index] == 0
    cover["open"] = 0
    for index in range(COLUMNS):
        if pool["heights"][index]:
            head = base_of(pool, index)
        elif choose(odometer, ((filled > 0) << _FILLED) | ((empty > 0) << _EMPTY)) == _FILLED:
            head, filled = OPEN_HEAD, filled - 1
        else:
            head, empty = NO_RUN, empty - 1
        cover["head"][index] = head
        cover["open"] |= (head != NO_RUN) << index


@inline
def _meet_the_card(cover: Cover, pool: Pool, index: int, card: Card, odometer: Odometer) -> None:
    """Close the column's run, unless the dealt card will lie on it as a run of its own."""
    heads = heads_for(cover, index)
    if card == NO_CARD or is_ace(card) or (is_king(card) and pool["board"]["piled"] == 0):
        head = choose(odometer, heads)
        close_run(cover, index, head, choose(odometer, tails_for(cover, head)))
        return
    fitting = (1 << card) >> 1
    if not cover["tails"][0] & fitting:
        return
    joining = others = 0
    while heads:
        head, heads = lowest_bit(heads), without_lowest_bit(heads)
        joining |= (tails_for(cover, head) & fitting != 0) << head
        others |= tails_for(cover, head) & ~fitting
    if choose(odometer, ((joining != 0) << _JOINED) | ((others != 0) << _COVERED)) == _JOINED:
        close_run(cover, index, choose(odometer, joining), card - 1)
