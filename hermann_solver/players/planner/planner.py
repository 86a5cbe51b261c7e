"""The plans of a view, laid open for hints and for bots that ask for their values."""

import numpy as np

from dealkit.jit.kernel import Record, new_record
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.lines import without_detours
from hermann_solver.compiled.moves import PackedMove
from hermann_solver.evaluation.player_value import CERTAIN, chance_of
from hermann_solver.players.networks import Networks
from hermann_solver.players.planner.lines import write_ending, write_plan
from hermann_solver.players.planner.plans import (
    MOST_STATES,
    NO_PLAN,
    THOROUGH,
    find_plans,
    hasty_plans,
    new_plan_search,
    ranked_plans,
)
from hermann_solver.players.planner.rollouts import new_rollouts
from hermann_solver.pool.states import POOL, Pool, enter_pool
from hermann_solver.proof.prover import LONGEST_LINE, own_prover

PLANS_SCANNED = 200  # for further first moves


class Planner:
    """For the views of one game. `seen` must have the present counts of unseen cards."""

    def __init__(self, networks: Networks, seen: Layout) -> None:
        self.search = new_plan_search(networks, MOST_STATES)
        self.seen = seen
        self.rollouts = new_rollouts(self.search, seen)
        self._pool = Pool(new_record(POOL))
        self._line = np.empty(LONGEST_LINE, np.int16)

    def find_plans(self, board: Board) -> bool:
        """List the plans from a position, and tell whether there is one."""
        enter_pool(self._pool, board, self.seen)
        return find_plans(self.search, self._pool, self.seen, THOROUGH) != NO_PLAN

    def good_plans(self) -> list[Record]:
        """The best plans of the last search, and those that a person would think of first."""
        return [*ranked_plans(self.search)[:PLANS_SCANNED], *hasty_plans(self.search, self.seen)]

    def chances(self, board: Board) -> dict[PackedMove, float]:
        """The networks' chance for the best plan that starts with each move, best first."""
        if not self.seen["unseen"].any():
            return dict.fromkeys(self._ending(board)[:1], 1.0)
        if not self.find_plans(board):
            return {}
        chances: dict[PackedMove, float] = {}
        for plan in sorted(self.good_plans(), key=lambda plan: -int(plan["value"])):
            chance = chance_of(int(plan["value"])) / CERTAIN
            chances.setdefault(self.line_of(plan, board)[0], chance)
        return chances

    def line_of(self, plan: Record, board: Board) -> list[PackedMove]:
        """The moves from `board`, where the search began."""
        length = write_plan(self.search, plan, board, self.seen, self._line)
        return without_detours(board, self.seen, self._line[:length])

    def _ending(self, board: Board) -> list[PackedMove]:
        length = write_ending(own_prover(), board, self.seen, self._line)
        return without_detours(board, self.seen, self._line[:length])
