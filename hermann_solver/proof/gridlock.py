"""Gridlock: a position is lost if no column can ever be emptied.

That is decided in a relaxed game, in which a card that was once uncovered stays so, takes any
number of runs, and can be piled any number of times. It allows all that the real game does until a
column is empty. So if it empties no column, neither does the real game.
"""

from typing import NamedTuple

from dealkit.jit.kernel import inline, kernel
from hermann_solver.compiled.board import ROWS, Board, Layout, take_run
from hermann_solver.compiled.column import (
    ACES,
    ALL_CARDS,
    BLACK_ACE,
    CYCLE,
    KINGS,
    RED_ACE,
    CardSet,
    cards_of,
    head_of,
    tail_of,
)
from hermann_solver.compiled.moves import wanted_cards
from hermann_solver.plain.position import COLUMNS
from hermann_solver.proof.column_order import NO_COLUMN, first_empty_column


class Reach(NamedTuple):
    """How far the relaxed game has got. The sets only grow."""

    uncovered: CardSet  # with the Aces of the reserve
    exposed: CardSet  # in a run that has nothing on it
    linked: CardSet  # in such a run, and not its head
    piled: CardSet


@kernel
def is_gridlocked(board: Board, layout: Layout) -> bool:
    """Whether the relaxed game empties no column. False wherever the argument does not apply."""
    if not gridlock_applies(board):
        return False
    reach = first_reach(board)
    while True:
        dug, empties_a_column = dig_columns(board, layout, reach)
        if empties_a_column:
            return False
        further = fill_pile(board, layout, dug)
        if further == reach:
            return True
        reach = further


@inline
def gridlock_applies(board: Board) -> bool:
    """The stock must be gone, the pile begun, and no column empty."""
    return board["stage"] == ROWS and board["piled"] > 0 and first_empty_column(board) == NO_COLUMN


@inline
def first_reach(board: Board) -> Reach:
    red_ace = _only(RED_ACE) if board["aces"][0] else 0
    black_ace = _only(BLACK_ACE) if board["aces"][1] else 0
    return Reach(red_ace | black_ace, 0, 0, 0)


@inline
def dig_columns(board: Board, layout: Layout, reach: Reach) -> tuple[Reach, bool]:
    """The reach once every run that can leave has left, and whether that empties a column."""
    uncovered, exposed, linked, piled = reach
    for index in range(COLUMNS):
        column = board["columns"][index]
        while True:
            run, column = take_run(layout, index, column)
            head = _only(head_of(run))
            uncovered |= _only(tail_of(run))
            exposed |= cards_of(run)
            linked |= cards_of(run) & ~head
            can_leave = piled | ACES | _cards_that_go_on(uncovered)
            if not head & can_leave:
                break
            if not column:
                return reach, True
    return Reach(uncovered, exposed, linked, piled), False


@inline
def fill_pile(board: Board, layout: Layout, reach: Reach) -> Reach:
    """The reach once the pile has taken all that it can, and so uncovered cards inside runs."""
    offered = reach.uncovered | (reach.exposed if layout["pile_runs"] else 0)
    piled, taken = 0, wanted_cards(board, layout) & offered
    while taken:
        piled |= taken
        taken = _wanted_after(layout, taken) & offered & ~piled
    uncovered = reach.uncovered | _cards_beneath(piled & reach.linked)
    return Reach(uncovered, reach.exposed, reach.linked, piled)


@inline
def _only(card: int) -> CardSet:
    return 1 << card


@inline
def _cards_that_go_on(cards: CardSet) -> CardSet:
    """In a column, where a King goes on nothing."""
    return (cards << 1) & ~KINGS


@inline
def _cards_beneath(cards: CardSet) -> CardSet:
    """Those that the cards lie on in a run."""
    return cards >> 1


@inline
def _wanted_after(layout: Layout, cards: CardSet) -> CardSet:
    """The cards that follow these on the pile."""
    next_in_cycle = (cards << 1) & ALL_CARDS
    cycle_begun_again = cards >> (CYCLE - 1)
    either_king = KINGS if layout["any_king"] and cards & ACES else 0
    return next_in_cycle | cycle_begun_again | either_king
