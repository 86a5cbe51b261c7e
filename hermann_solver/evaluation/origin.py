"""How far a card is from being needed."""

from dealkit.jit.kernel import inline
from hermann_solver.compiled.board import CARDS, Board, Layout, take_run
from hermann_solver.compiled.column import (
    CYCLE,
    KINGS,
    RED_KING,
    Card,
    head_of,
    is_king,
)
from hermann_solver.compiled.moves import wanted_cards
from hermann_solver.plain.position import COLUMNS


@inline
def distance_from(card: Card, origin: Card) -> int:
    return card - origin + CYCLE * (card < origin)


@inline
def origin_of(board: Board, layout: Layout) -> Card:
    """The card that distances count from. If either King will do, the one nearer at hand."""
    needed: Card = board["needed"]
    if wanted_cards(board, layout) != KINGS:
        return needed
    nearest, least_depth = RED_KING, CARDS
    for index in range(COLUMNS):
        column, depth = board["columns"][index], 0
        while column and depth < least_depth:
            run, column = take_run(layout, index, column)
            if is_king(head_of(run)):
                nearest, least_depth = head_of(run), depth
            depth += 1
    return nearest
