"""When a win is all but sure, the cards go straight to the pile.

The planner would rather move a card aside, and pile it only after seeing the card beneath.
"""

import numpy as np

from dealkit.jit.kernel import new_record
from hermann_solver.compiled.board import Board
from hermann_solver.compiled.column import UNSEEN, tail_of, top_run
from hermann_solver.compiled.moves import (
    MOST_MOVES,
    PILE,
    Move,
    legal_moves,
    play,
    source_of,
    target_of,
)
from hermann_solver.players.judgement.chances import CERTAIN, chance_of
from hermann_solver.players.judgement.families import TURN
from hermann_solver.players.judgement.judge import head_for, log_odds, look_at
from hermann_solver.players.planning.shortlist import ranked_plans
from hermann_solver.players.planning.states import enter_pool
from hermann_solver.players.planner.planner import Thinker
from hermann_solver.pool.states import POOL, Pool

SURE = 0.99  # chances above this are too close to tell apart


def direct_line(thinker: Thinker, board: Board) -> tuple[list[Move], float] | None:
    """A plan that piles for as long as that keeps the win sure, and its chance.

    There is none if no card can be piled so. It replaces the thinker's last search.
    """
    moves = np.empty(MOST_MOVES, np.int16)
    for move in moves[: legal_moves(board, thinker.seen, moves)].tolist():
        if target_of(move) != PILE:
            continue
        play(after := board.copy(), thinker.seen, move)
        rest, chance = _best_from(thinker, after, source_of(move))
        if chance >= SURE:
            rest, chance = (rest and direct_line(thinker, after)) or (rest, chance)
            return [move, *rest], chance
    return None


def _best_from(thinker: Thinker, board: Board, last_source: int) -> tuple[list[Move], float]:
    """The rest of a plan, which is nothing if the last move has turned a card, and its chance."""
    if tail_of(top_run(board["columns"][last_source])) == UNSEEN:
        pool, judge = Pool(new_record(POOL)), thinker.planner.judge
        enter_pool(pool, board, thinker.seen)
        look_at(judge, pool, thinker.seen)
        return [], chance_of(log_odds(judge, head_for(TURN, pool, thinker.seen))) / CERTAIN
    if not thinker.search(board):
        return [], 0
    plan = ranked_plans(thinker.planner)[0]
    return thinker.line_of(plan, board), chance_of(int(plan["value"])) / CERTAIN
