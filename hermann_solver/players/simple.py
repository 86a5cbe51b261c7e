"""The two players that do not search."""

import numpy as np

from dealkit.jit.kernel import Integers, inline, kernel
from dealkit.jit.splitmix import draw_below
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.column import height_of, length_of, top_run, without_top_run
from hermann_solver.compiled.moves import (
    DEAL,
    PILE,
    Move,
    count_of,
    legal_moves,
    source_of,
    target_of,
)
from hermann_solver.proof.swaps import uncovers_a_wanted_card

RESIGN = -1

# Greedy's score for each kind of move. It never makes a pointless one, so it never loops.
POINTLESS, DEALING, FILLING, UNCOVERING, JOINING, PILING = range(0, 6000, 1000)


@kernel
def random_move(board: Board, seen: Layout, moves: Integers, random_state: np.uint64) -> Move:
    count = legal_moves(board, seen, moves)
    return int(moves[draw_below(random_state, count)]) if count else RESIGN


@kernel
def greedy_move(board: Board, seen: Layout, moves: Integers) -> Move:
    """The traditional advice: clear the small columns first, and prize the empty ones."""
    best, best_score = RESIGN, POINTLESS
    for move in moves[: legal_moves(board, seen, moves)]:
        score = _kind(board, seen, move)
        if move != DEAL:
            score -= height_of(board["columns"][source_of(move)])
        if score > best_score:
            best, best_score = move, score
    return best


@inline
def _kind(board: Board, seen: Layout, move: Move) -> int:
    if move == DEAL:
        return DEALING
    if target_of(move) == PILE:
        return PILING
    column = board["columns"][source_of(move)]
    run = top_run(column)
    if count_of(move) < length_of(run):
        return UNCOVERING if uncovers_a_wanted_card(board, seen, move) else POINTLESS
    if board["columns"][target_of(move)]:
        return JOINING
    return FILLING if without_top_run(column) else POINTLESS
