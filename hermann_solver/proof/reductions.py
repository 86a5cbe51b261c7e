"""What best-first may skip and still prove a loss. The proofs are in docs/proofs.md.

There are three reductions, each in its own file: gridlock, swaps and column order. They apply once
the stock is gone. A complete search takes `sufficient_steps`, and stores positions under
`class_key`. Neither is sound without the other.
"""

from dealkit.jit.kernel import Integers, inline, kernel
from hermann_solver.compiled.board import ROWS, Board, Layout
from hermann_solver.compiled.keys import Key, key_of, key_without_tails
from hermann_solver.compiled.moves import THEN_PILE, legal_moves
from hermann_solver.proof.column_order import first_empty_column, only_reorders_columns
from hermann_solver.proof.gridlock import is_gridlocked
from hermann_solver.proof.swaps import is_swap, swaps_are_free, uncovers_a_wanted_card

# A set of reductions is a sum of these, so that a test can switch each one off.
GRIDLOCK, SWAPS, COLUMN_ORDER = 1, 2, 4
EVERY_REDUCTION = GRIDLOCK | SWAPS | COLUMN_ORDER


@inline
def class_key(board: Board, layout: Layout) -> Key:
    """One key for all the positions that swaps lead to and from."""
    return key_under(board, layout, EVERY_REDUCTION)


@kernel
def sufficient_steps(board: Board, layout: Layout, steps: Integers) -> int:
    """Write enough steps to leave the class in every way that could win, and return how many."""
    return steps_under(board, layout, steps, EVERY_REDUCTION)


@inline
def key_under(board: Board, layout: Layout, reductions: int) -> Key:
    """`class_key` under some of the reductions. Both keys leave out the order of the columns."""
    if reductions & SWAPS and swaps_are_free(board, layout):
        return key_without_tails(board)
    return key_of(board)


@inline
def steps_under(board: Board, layout: Layout, steps: Integers, reductions: int) -> int:
    """`sufficient_steps` under some of the reductions."""
    if board["stage"] < ROWS:
        return legal_moves(board, layout, steps)
    if reductions & GRIDLOCK and is_gridlocked(board, layout):
        return 0
    first_empty, kept = first_empty_column(board), 0
    for move in steps[: legal_moves(board, layout, steps)]:
        step = int(move)
        if reductions & COLUMN_ORDER and only_reorders_columns(board, move, first_empty):
            continue
        if reductions & SWAPS and swaps_are_free(board, layout) and is_swap(board, move):
            if not uncovers_a_wanted_card(board, layout, move):
                continue
            step |= THEN_PILE
        steps[kept] = step
        kept += 1
    return kept
