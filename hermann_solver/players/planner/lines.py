"""The real moves of a plan, or of an ending.

Each kernel writes them into `line`, which has room for LONGEST_LINE, and returns how many there
are. `board` is where the search began. The moves may have detours, which `cut_detours` removes.
"""

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record, Records, inline, kernel
from dealkit.jit.records import copy_record, on_stack
from hermann_solver.compiled.board import BOARD, ROWS, Board, Layout
from hermann_solver.plain.position import COLUMNS
from hermann_solver.players.planner.plans import PlanSearch, board_to_deal_on, is_deal
from hermann_solver.players.planner.search import ROOT, Graph
from hermann_solver.pool.real_moves import (
    Mover,
    arrange_and_deal,
    head_at,
    join_all,
    make_step,
    place_homeless,
    write_path,
)
from hermann_solver.pool.states import Pool
from hermann_solver.proof.prover import Prover, begin, forget, prove
from hermann_solver.search import WON

ENDING_BUDGET = 1_000_000

_PROGRESS = np.dtype([("board", BOARD), ("length", np.int32, (1,))], align=True)  # of a Mover


@kernel
def write_plan(search: PlanSearch, plan: Record, board: Board, seen: Layout, line: Integers) -> int:
    """Only the last move turns a card or deals."""
    nodes, progress = search.graph.nodes, on_stack(_PROGRESS)
    copy_record(progress["board"], board)
    mover = Mover(progress["board"], seen, line, progress["length"][:])
    _move_to(mover, nodes, plan["node"])
    if is_deal(search, plan):
        pool, goal = nodes[plan["node"]]["pool"], board_to_deal_on(search, plan)
        # The homeless runs stay in their columns, since only the last deal tells columns apart.
        if pool["spaces"] and goal["stage"] == ROWS - 1 and not pool["heights"][COLUMNS - 1]:
            place_homeless(mover, pool, goal)
        else:
            join_all(mover, pool)
            _order_like(mover.board, pool, goal)
        arrange_and_deal(mover, goal)
    return int(mover.length[0])


@kernel
def write_furthest(graph: Graph, board: Board, seen: Layout, line: Integers) -> int:
    """The line that piles the most cards, which is what a player with no plan goes for."""
    nodes, furthest = graph.nodes, ROOT
    for number in range(graph.state["nodes"]):
        if nodes[number]["pool"]["board"]["piled"] > nodes[furthest]["pool"]["board"]["piled"]:
            furthest = number
    progress = on_stack(_PROGRESS)
    copy_record(progress["board"], board)
    mover = Mover(progress["board"], seen, line, progress["length"][:])
    _move_to(mover, nodes, furthest)
    return int(mover.length[0])


@kernel
def write_ending(prover: Prover, board: Board, seen: Layout, line: Integers) -> int:
    """The prover's solution of a position with no unseen card, or no move if it finds none."""
    forget(prover)
    begin(prover, board)
    budget = int(ENDING_BUDGET)  # for a constant, the prover would be compiled again
    if prove(prover, seen, budget) != WON:
        return 0
    return write_path(prover.path, prover.state["depth"], seen, line, 0)


@inline
def _move_to(mover: Mover, nodes: Records, goal: int) -> None:
    reached = ROOT
    while reached != goal:
        child = goal
        while nodes[child]["parent"] != reached:
            child = nodes[child]["parent"]
        make_step(mover, nodes[reached]["pool"], nodes[child]["step"])
        reached = child


@inline
def _order_like(board: Board, pool: Pool, goal: Board) -> None:
    """Swap the cleared columns of `goal` about, so that their heads rank as those of `board` do."""
    by_rank = on_stack(BOARD)["columns"]
    for index in range(COLUMNS):
        if not pool["heights"][index]:
            by_rank[_rank(goal, pool, index)] = goal["columns"][index]
    for index in range(COLUMNS):
        if not pool["heights"][index]:
            goal["columns"][index] = by_rank[_rank(board, pool, index)]


@kernel
def _rank(board: Board, pool: Pool, index: int) -> int:
    """How many cleared columns come before this one: by their heads, and then from the left."""
    rank = 0
    for other in range(COLUMNS):
        if not pool["heights"][other]:
            rank += (head_at(board, other), other) < (head_at(board, index), index)
    return rank
