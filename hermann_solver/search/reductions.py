"""Moves that a search may skip and still prove a loss. The proofs are in docs/solver.md."""

from dealkit.kernel import Integers, kernel
from hermann_solver.packed.board import ROWS, Board, Layout
from hermann_solver.packed.column import without_cards
from hermann_solver.packed.moves import PILE, count_of, legal_moves, source_of, target_of
from hermann_solver.plain.position import COLUMNS


@kernel
def sufficient_moves(board: Board, layout: Layout, moves: Integers) -> int:
    """Like `legal_moves`, but once the stock is gone all empty columns are alike."""
    found = legal_moves(board, layout, moves)
    columns = board["columns"]
    first_empty = 0
    while first_empty < COLUMNS and columns[first_empty]:
        first_empty += 1
    if board["stage"] < ROWS or first_empty == COLUMNS:
        return found
    kept = 0
    for move in moves[:found]:
        target = target_of(move)
        if target != PILE and not columns[target]:
            is_whole_column = not without_cards(columns[source_of(move)], count_of(move))
            if target != first_empty or is_whole_column:
                continue
        moves[kept] = move
        kept += 1
    return kept
