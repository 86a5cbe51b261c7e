"""The planner. With an effort above 0 it is the expert, who tries its plans on more samples."""

from threading import Event

import numpy as np

from dealkit.jit.kernel import Record, Records, new_record
from hermann_solver.compiled.board import ROWS, Board, Layout
from hermann_solver.compiled.lines import without_detours
from hermann_solver.compiled.moves import Move
from hermann_solver.evaluation.player_value import CERTAIN, chance_of
from hermann_solver.plain.position import COLUMNS
from hermann_solver.players.networks import Networks
from hermann_solver.players.planner.plans import (
    NO_PLAN,
    THOROUGH,
    PlanSearch,
    board_to_deal_on,
    find_plans,
    hasty_plans,
    is_deal,
    new_plan_search,
    ranked_plans,
    shortlist,
)
from hermann_solver.players.planner.race import Race
from hermann_solver.players.planner.rollouts import new_rollouts
from hermann_solver.players.planner.search import ROOT
from hermann_solver.pool.real_moves import (
    Mover,
    arrange_and_deal,
    head_at,
    join_all,
    make_step,
    place_homeless,
    write_path,
)
from hermann_solver.pool.states import POOL, Pool, enter_pool
from hermann_solver.proof.prover import LONGEST_LINE, begin, forget, own_prover, prove
from hermann_solver.search import WON

PLANS_SCANNED = 200  # for further first moves
MOST_STATES = 160_000  # of a search that finds no plan


class Planner:
    """For the views of one game. `seen` must have the present counts of unseen cards."""

    def __init__(self, networks: Networks, seen: Layout, stop: Event | None = None) -> None:
        self.search = new_plan_search(networks, MOST_STATES)
        self.seen = seen
        self.rollouts = new_rollouts(self.search, seen)
        self._pool = Pool(new_record(POOL))
        self._stop = stop or Event()

    def next_line(self, board: Board, effort: int, seed: int) -> list[Move]:
        """The moves of the best plan, or none to resign."""
        if not self.seen["unseen"].any():
            line = winning_line(board, self.seen)
            if line:
                return line
        if not self.find_plans(board):
            return furthest_line(self.search, board, self.seen)
        race = self.race(shortlist(self.search), seed)
        return self.line_of(race.winner(effort), board)

    def find_plans(self, board: Board) -> bool:
        """List the plans from a position, and tell whether there is one."""
        enter_pool(self._pool, board, self.seen)
        return find_plans(self.search, self._pool, self.seen, THOROUGH) != NO_PLAN

    def good_plans(self) -> list[Record]:
        """The best plans of the last search, and those that a person would think of first."""
        return [*ranked_plans(self.search)[:PLANS_SCANNED], *hasty_plans(self.search, self.seen)]

    def chances(self, board: Board) -> dict[Move, float]:
        """The networks' chance for the best plan that starts with each move, best first."""
        if not self.seen["unseen"].any():
            return dict.fromkeys(winning_line(board, self.seen)[:1], 1.0)
        if not self.find_plans(board):
            return {}
        chances: dict[Move, float] = {}
        for plan in sorted(self.good_plans(), key=lambda plan: -int(plan["value"])):
            chance = chance_of(int(plan["value"])) / CERTAIN
            chances.setdefault(self.line_of(plan, board)[0], chance)
        return chances

    def race(self, plans: Records, seed: int) -> Race:
        return Race(self.rollouts, plans, seed, self._stop)

    def line_of(self, plan: Record, board: Board) -> list[Move]:
        return line_of_plan(self.search, plan, board, self.seen)


ENDING_BUDGET = 1_000_000


def line_of_plan(search: PlanSearch, plan: Record, board: Board, seen: Layout) -> list[Move]:
    """The moves from `board`, where the search began. Only the last one turns a card or deals."""
    mover = _moved_to(search, plan["node"], board, seen)
    if is_deal(search, plan):
        _deal(mover, search.graph.nodes[plan["node"]]["pool"], board_to_deal_on(search, plan))
    return without_detours(board, seen, mover.line[: mover.length[0]])


def furthest_line(search: PlanSearch, board: Board, seen: Layout) -> list[Move]:
    """The line that piles the most cards, which is what a player with no plan goes for."""
    piled = search.graph.nodes["pool"]["board"]["piled"][: search.graph.state["nodes"]]
    mover = _moved_to(search, int(np.argmax(piled)), board, seen)
    return without_detours(board, seen, mover.line[: mover.length[0]])


def winning_line(board: Board, seen: Layout) -> list[Move]:
    """The prover's solution of a position with no unseen card, or no move if it finds none."""
    prover = own_prover()
    line = np.empty(LONGEST_LINE, np.int16)
    forget(prover)
    begin(prover, board)
    if prove(prover, seen, ENDING_BUDGET) != WON:
        return []
    length = write_path(prover.path, prover.state["depth"], seen, line, 0)
    return without_detours(board, seen, line[:length])


def _moved_to(search: PlanSearch, node: int, board: Board, seen: Layout) -> Mover:
    nodes = search.graph.nodes
    path = []
    while node != ROOT:
        path.append(node)
        node = nodes[node]["parent"]
    mover = Mover(board.copy(), seen, np.empty(LONGEST_LINE, np.int16), np.zeros(1, np.int32))
    for node in reversed(path):
        make_step(mover, nodes[nodes[node]["parent"]]["pool"], nodes[node]["step"])
    return mover


def _deal(mover: Mover, pool: Pool, goal: Board) -> None:
    """The homeless runs stay in their columns, since only the last deal tells columns apart."""
    if pool["spaces"] and goal["stage"] == ROWS - 1 and not pool["heights"][COLUMNS - 1]:
        place_homeless(mover, pool, goal)
    else:
        join_all(mover, pool)
        cleared = np.flatnonzero(pool["heights"][:COLUMNS] == 0).tolist()
        as_they_lie = sorted(cleared, key=lambda index: head_at(mover.board, index))
        as_planned = sorted(cleared, key=lambda index: head_at(goal, index))
        goal["columns"][as_they_lie] = goal["columns"][as_planned]
    arrange_and_deal(mover, goal)
