"""The planner and the expert, who differ only in how far they look ahead."""

from threading import Event

import numpy as np

from dealkit.jit.kernel import Record, Records, new_record
from hermann_solver.compiled.board import ROWS, Board, Layout
from hermann_solver.compiled.lines import without_detours
from hermann_solver.compiled.moves import Move
from hermann_solver.plain.position import COLUMNS
from hermann_solver.players.networks import Networks
from hermann_solver.players.planner.plans import (
    NO_PLAN,
    THOROUGH,
    Planner,
    board_to_deal_on,
    find_plans,
    is_deal,
    new_planner,
    shortlist,
)
from hermann_solver.players.planner.race import Race, Schedule
from hermann_solver.players.planner.rollouts import QUICK, new_rollouts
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
from hermann_solver.proof.prover import LONGEST_PATH, begin, forget, prove
from hermann_solver.search import WON
from hermann_solver.solving.workspace import own_workspace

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


LONGEST_LINE = 4 * COLUMNS * LONGEST_PATH
ENDING_BUDGET = 1_000_000


def line_of_plan(planner: Planner, plan: Record, board: Board, seen: Layout) -> list[Move]:
    """The moves from `board`, where the search began. Only the last one turns a card or deals."""
    mover = _moved_to(planner, plan["node"], board, seen)
    if is_deal(planner, plan):
        _deal(mover, planner.graph.nodes[plan["node"]]["pool"], board_to_deal_on(planner, plan))
    return without_detours(board, seen, mover.line[: mover.length[0]])


def furthest_line(planner: Planner, board: Board, seen: Layout) -> list[Move]:
    """The line that piles the most cards, which is what a player with no plan goes for."""
    piled = planner.graph.nodes["pool"]["board"]["piled"][: planner.graph.state["nodes"]]
    mover = _moved_to(planner, int(np.argmax(piled)), board, seen)
    return without_detours(board, seen, mover.line[: mover.length[0]])


def winning_line(board: Board, seen: Layout) -> list[Move]:
    """The prover's solution of a position with no unseen card, or no move if it finds none."""
    prover, line = own_workspace().narrow.prover, np.empty(LONGEST_LINE, np.int16)
    forget(prover)
    begin(prover, board)
    if prove(prover, seen, ENDING_BUDGET) != WON:
        return []
    length = write_path(prover.path, prover.state["depth"], seen, line, 0)
    return without_detours(board, seen, line[:length])


def _moved_to(planner: Planner, node: int, board: Board, seen: Layout) -> Mover:
    nodes, path = planner.graph.nodes, []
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
