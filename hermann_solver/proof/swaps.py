"""Swaps: a swap moves part of a run from its card onto another of the same rank and colour.

    9S 8H 7C    8D          9S 8H    8D 7C

It turns no card and can be undone, so all the positions that swaps connect, a *class*, are won or
lost together. A search stores one position of each class. It skips every swap but those that
uncover the pile's next card, and piles that card in the same step.
"""

from dealkit.jit.kernel import inline
from hermann_solver.compiled.board import ROWS, Board, Layout
from hermann_solver.compiled.column import length_of, tail_of, top_run
from hermann_solver.compiled.moves import PILE, Move, count_of, source_of, target_of, wanted_cards


@inline
def swaps_are_free(board: Board, layout: Layout) -> bool:
    """Whether the reduction holds. A deal, or piling a run, depends on where each part lies."""
    return board["stage"] == ROWS and not layout["pile_runs"]


@inline
def is_swap(board: Board, move: Move) -> bool:
    """Whether a legal move, other than a deal, is a swap."""
    target = target_of(move)
    if target == PILE or not board["columns"][target]:
        return False
    return count_of(move) < length_of(top_run(board["columns"][source_of(move)]))


@inline
def uncovers_a_wanted_card(board: Board, layout: Layout, move: Move) -> bool:
    """Whether a move of part of a run uncovers a card that the pile takes."""
    uncovered = tail_of(top_run(board["columns"][source_of(move)])) - count_of(move)
    return (wanted_cards(board, layout) & (1 << uncovered)) != 0
