"""A player's view, in kernels: the board, and a layout that has UNSEEN for every hidden card.

A board holds no hidden card, only how many runs lie buried. The layout also counts the unseen
cards of each kind, as anyone at the table could.
"""

from dealkit.jit.kernel import Integers, inline, kernel
from hermann_solver.compiled.board import NO_CARD, ROWS, Board, Layout
from hermann_solver.compiled.column import (
    CYCLE,
    UNSEEN,
    buried_count,
    make_run,
    tail_of,
    top_run,
)
from hermann_solver.compiled.moves import DEAL, source_of
from hermann_solver.compiled.steps import Step
from hermann_solver.plain.position import COLUMNS


@inline
def turns_a_card(after: Board, step: Step) -> bool:
    """Whether a step, taken in a view, has led to a card that the view does not know."""
    return step == DEAL or tail_of(top_run(after["columns"][source_of(step)])) == UNSEEN


@inline
def is_hidden(seen: Layout, index: int, place: int) -> bool:
    return tail_of(seen["buried"][index, place]) == UNSEEN


@kernel
def count_unseen(board: Board, layout: Layout, seen: Layout) -> None:
    """Bring the counts of unseen cards in `seen` up to date, from the true layout."""
    unseen = seen["unseen"]
    for card in range(CYCLE):
        unseen[card] = 0
    for index in range(COLUMNS):
        for place in range(buried_count(board["columns"][index])):
            if is_hidden(seen, index, place):
                unseen[tail_of(layout["buried"][index, place])] += 1
        for row in range(board["stage"], ROWS):
            if layout["stock"][row, index] != NO_CARD:
                unseen[layout["stock"][row, index]] += 1


@kernel
def list_unseen(seen: Layout, cards: Integers) -> int:
    """Write the unseen cards into `cards`, in order, and return how many there are."""
    count = 0
    for card in range(CYCLE):
        for _ in range(seen["unseen"][card]):
            cards[count] = card
            count += 1
    return count


@kernel
def imagine(board: Board, seen: Layout, cards: Integers, step: Step, world: Layout) -> None:
    """Put `cards` in the hidden places of `world`, which began as a copy of `seen`.

    The places that `step` turns up are filled first. So every plan meets the same cards, whichever
    column it turns a card in.
    """
    first_column, taken = source_of(step), 0
    if step == DEAL:
        taken = _fill_stock(board, seen, cards, taken, world)
    for offset in range(COLUMNS):
        index = (first_column + offset) % COLUMNS
        for place in range(buried_count(board["columns"][index]) - 1, -1, -1):
            if is_hidden(seen, index, place):
                world["buried"][index, place] = make_run(cards[taken], 1)
                taken += 1
    if step != DEAL:
        _fill_stock(board, seen, cards, taken, world)


@inline
def _fill_stock(board: Board, seen: Layout, cards: Integers, taken: int, world: Layout) -> int:
    for row in range(board["stage"], ROWS):
        for index in range(COLUMNS):
            if seen["stock"][row, index] == UNSEEN:
                world["stock"][row, index] = cards[taken]
                taken += 1
    return taken
