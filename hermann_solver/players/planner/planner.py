"""The planner and the expert, who differ only in how far they look ahead."""

from threading import Event

from dealkit.jit.kernel import Record, Records, new_record
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.moves import Move
from hermann_solver.players.networks import Networks
from hermann_solver.players.planning.decisions import QUICK
from hermann_solver.players.planning.lines import furthest_line, line_of_plan, winning_line
from hermann_solver.players.planning.lookahead import Schedule
from hermann_solver.players.planner.plans import (
    NO_PLAN,
    THOROUGH,
    find_plans,
    new_planner,
)
from hermann_solver.players.planner.race import Race
from hermann_solver.players.planner.rollouts import new_rollouts
from hermann_solver.players.planning.shortlist import shortlist
from hermann_solver.players.planning.states import enter_pool
from hermann_solver.pool.states import POOL, Pool

MOST_STATES = 160_000  # of a search that finds no plan


class Thinker:
    """For the views of one game. `seen` must have the present counts of unseen cards."""

    def __init__(self, networks: Networks, seen: Layout, stop: Event | None = None) -> None:
        self.planner, self.seen = new_planner(networks, MOST_STATES), seen
        self.rollouts = new_rollouts(self.planner, seen, QUICK)
        self._pool = Pool(new_record(POOL))
        self._stop = stop or Event()

    def next_line(self, board: Board, schedule: Schedule, samples: int, seed: int) -> list[Move]:
        """The moves of the best plan, or none to resign."""
        if not self.seen["unseen"].any() and (line := winning_line(board, self.seen)):
            return line
        if not self.search(board):
            return furthest_line(self.planner, board, self.seen)
        race = self.race(shortlist(self.planner), schedule, seed)
        return self.line_of(race.winner(samples), board)

    def search(self, board: Board) -> bool:
        """List the plans from a position, and tell whether there is one."""
        enter_pool(self._pool, board, self.seen)
        return find_plans(self.planner, self._pool, self.seen, THOROUGH) != NO_PLAN

    def race(self, plans: Records, schedule: Schedule, seed: int) -> Race:
        return Race(self.rollouts, plans, schedule[self._pool["board"]["stage"]], seed, self._stop)

    def line_of(self, plan: Record, board: Board) -> list[Move]:
        return line_of_plan(self.planner, plan, board, self.seen)
