"""A player's view, in kernels: the board, and a layout that has UNSEEN for every hidden card.

A board holds no hidden card, only how many runs lie buried. The layout also counts the unseen
cards of each kind, as anyone at the table could.
"""

from dealkit.jit.kernel import inline, kernel
from hermann_solver.compiled.board import NO_CARD, ROWS, Board, Layout, pack
from hermann_solver.compiled.column import CYCLE, UNSEEN, buried_count, make_run, tail_of
from hermann_solver.plain.position import COLUMNS, Position


def seen_in_any_deal(start: Position) -> Layout:
    """The view's layout for a deal just laid out, made to serve for every other deal too."""
    _, seen = pack(start.as_seen())
    seen["buried"][:, :COLUMNS] = make_run(UNSEEN, 1)
    return seen


@inline
def is_hidden(seen: Layout, index: int, place: int) -> bool:
    return tail_of(seen["buried"][index, place]) == UNSEEN


@kernel
def count_unseen(board: Board, layout: Layout, seen: Layout) -> int:
    """Bring the counts of unseen cards in `seen` up to date, and return their sum."""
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
    total = 0
    for card in range(CYCLE):
        total += unseen[card]
    return total
