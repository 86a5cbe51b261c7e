"""The narrow search. It finds wins, and proves nothing.

It visits the stages in rounds. A visit starts from the best *arrivals*, the positions that a deal
has led into the stage, and searches best first until it stops improving. What it leaves unexpanded
is set aside, so that a line which got far and then died cannot hold up fresh ones. Now and then a
visit takes up those *leftovers*.
"""

import numpy as np

from dealkit.jit.kernel import Record, inline, kernel, new_record
from hermann_solver.compiled.board import ROWS, STAGES, Board, Layout
from hermann_solver.compiled.keys import key_of
from hermann_solver.evaluation.evaluator import Evaluator, evaluate, new_evaluator
from hermann_solver.evaluation.handmade import pack_weights
from hermann_solver.search.base import GAVE_UP, PAUSED, Status
from hermann_solver.search.frontier import new_queues, push, transfer
from hermann_solver.search.promising import promising_steps
from hermann_solver.search.transpositions import insert
from hermann_solver.search.tree import (
    Tree,
    TreeSearch,
    add_entry,
    make_child,
    open_cheapest,
    plant,
)
from hermann_solver.solving.guide import NarrowParameters, SolverGuide

ARRIVALS, LEFTOVERS, CURRENT = (
    0,
    STAGES,
    2 * STAGES,
)  # queues; the first two have one for each stage
COSTS = 1 << 14
LOWEST_COST = -2048

VISIT = np.dtype(
    [
        ("number", np.int64),  # the round times STAGES, plus the stage
        ("best", np.int64, 2),  # the lowest cost within the stage, and after its deal
        ("improved_at", np.int64),  # as a count of positions
    ]
)


class Narrow(TreeSearch):
    def __init__(self, board: Board, layout: Layout, guide: SolverGuide) -> None:
        super().__init__(board, layout, new_queues(CURRENT + 1, COSTS))
        self.evaluator = new_evaluator(guide.network, pack_weights(guide.weights))
        self.parameters = guide.parameters
        self.visit = new_record(VISIT)
        self.visit["number"], self.visit["best"] = board["stage"], COSTS

    def _step(self, pause_at: int, budget: int) -> Status:
        return _search(
            self.tree, self.layout, self.evaluator, self.parameters, self.visit, pause_at, budget
        )


@kernel
def _search(
    tree: Tree,
    layout: Layout,
    evaluator: Evaluator,
    parameters: NarrowParameters,
    visit: Record,
    pause_at: int,
    budget: int,
) -> Status:
    status = plant(tree, key_of(tree.nodes[0]["board"]))
    while status == PAUSED and tree.state["positions"] < pause_at:
        if tree.state["expanded"]:
            if _is_over(tree, parameters, visit):
                _begin_visit(tree, parameters, visit)
            if not open_cheapest(tree, layout, CURRENT):
                return GAVE_UP
        status = _expand(tree, layout, evaluator, parameters, visit, budget)
    return status


@inline
def _is_over(tree: Tree, parameters: NarrowParameters, visit: Record) -> bool:
    patience = parameters.last_patience if visit["number"] % STAGES == ROWS else parameters.patience
    idle: int = tree.state["positions"] - visit["improved_at"]
    return idle >= patience or not tree.queues.sizes[CURRENT]


@kernel
def _begin_visit(tree: Tree, parameters: NarrowParameters, visit: Record) -> None:
    """Go on to the next stage that has anything to search."""
    queues, entries = tree.queues, tree.entries
    transfer(queues, entries, CURRENT, LEFTOVERS + visit["number"] % STAGES, queues.sizes[CURRENT])
    visit["best"][0] = visit["best"][1] = COSTS
    visit["improved_at"] = tree.state["positions"]
    for _ in range(STAGES):
        visit["number"] += 1
        round_, stage = divmod(visit["number"], STAGES)
        is_due = (round_ + stage + 1) % parameters.rounds_to_leftovers == 0
        if queues.sizes[LEFTOVERS + stage] and (is_due or not queues.sizes[ARRIVALS + stage]):
            transfer(queues, entries, LEFTOVERS + stage, CURRENT, parameters.leftovers)
        else:
            transfer(queues, entries, ARRIVALS + stage, CURRENT, parameters.arrivals)
        if queues.sizes[CURRENT]:
            return


@inline
def _expand(
    tree: Tree,
    layout: Layout,
    evaluator: Evaluator,
    parameters: NarrowParameters,
    visit: Record,
    budget: int,
) -> Status:
    node, steps = tree.state["expanded"], tree.state["steps"]
    tree.state["expanded"] += 1
    board = tree.nodes[node]["board"]
    for step in steps[: promising_steps(board, layout, steps)]:
        child = make_child(tree, layout, node, step)
        if not insert(tree.transpositions, key_of(child)):
            continue
        status = add_entry(tree, node, step, budget)
        if status != PAUSED:
            return status
        entry, dealt = tree.state["positions"] - 1, child["stage"] - board["stage"]
        cost, value = evaluate(child, layout, evaluator)
        tree.entries[entry]["value"] = value  # which training reads back
        cost -= (
            value * (parameters.trust_at_deal if dealt else parameters.trust) // 100 + LOWEST_COST
        )
        push(
            tree.queues, tree.entries, ARRIVALS + child["stage"] if dealt else CURRENT, entry, cost
        )
        if cost < visit["best"][dealt] - parameters.margin:
            visit["best"][dealt], visit["improved_at"] = cost, tree.state["positions"]
    return PAUSED
