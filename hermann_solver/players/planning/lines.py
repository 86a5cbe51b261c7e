"""Turning plans into moves."""

import numpy as np

from dealkit.jit.kernel import Record
from hermann_solver.compiled.board import ROWS, Board, Layout
from hermann_solver.compiled.moves import Move
from hermann_solver.plain.position import COLUMNS
from hermann_solver.players.planner.search import ROOT
from hermann_solver.players.planner.plans import Planner, board_to_deal_on, is_deal
from hermann_solver.pool.states import Pool
from hermann_solver.proof.prover import LONGEST_PATH, begin, forget, prove
from hermann_solver.pool.real_moves import (
    Mover,
    arrange_and_deal,
    head_at,
    join_all,
    make_step,
    place_homeless,
    write_path,
)
from hermann_solver.search import WON
from hermann_solver.compiled.detours import without_detours
from hermann_solver.solving.workspace import own_workspace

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
