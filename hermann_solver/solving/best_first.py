"""Complete best-first search on the hand-made evaluation.

It keeps a queue for each stage and serves them in turn, so that no stage starves the others.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Records, inline, kernel
from hermann_solver.compiled.board import CARDS, STAGES, Board, Layout
from hermann_solver.evaluation.handmade import APPRAISAL, Weights, cost_of, pack_weights
from hermann_solver.plain.position import COLUMNS
from hermann_solver.proof.reductions import class_key, sufficient_steps
from hermann_solver.search import EXHAUSTED, PAUSED, Status
from hermann_solver.solving.transpositions import insert
from hermann_solver.solving.tree import (
    Tree,
    TreeSearch,
    add_entry,
    make_child,
    new_queues,
    open_cheapest,
    plant,
    push,
)


class Appraiser(NamedTuple):
    weights: Weights
    appraisals: Records
    lowest_cost: int


class BestFirst(TreeSearch):
    def __init__(self, board: Board, layout: Layout, weights: Mapping[str, int]) -> None:
        # No term counts to more than the number of cards.
        lowest = CARDS * sum(min(weight, 0) for weight in weights.values())
        highest = CARDS * sum(max(weight, 0) for weight in weights.values())
        super().__init__(board, layout, new_queues(STAGES, highest - lowest + 1))
        self.appraiser = Appraiser(pack_weights(weights), np.zeros(COLUMNS, APPRAISAL), lowest)

    def _step(self, pause_at: int, budget: int) -> Status:
        return _search(self.tree, self.layout, self.appraiser, pause_at, budget)


@kernel
def _search(tree: Tree, layout: Layout, appraiser: Appraiser, pause_at: int, budget: int) -> Status:
    status = plant(tree, class_key(tree.nodes[0]["board"], layout))
    while status == PAUSED and tree.state["positions"] < pause_at:
        if tree.state["expanded"] and not _open_next(tree, layout):
            return EXHAUSTED
        status = _expand(tree, layout, appraiser, budget)
    return status


@inline
def _open_next(tree: Tree, layout: Layout) -> bool:
    for _ in range(STAGES):
        tree.state["turn"] += 1
        if open_cheapest(tree, layout, tree.state["turn"] % STAGES):
            return True
    return False


@inline
def _expand(tree: Tree, layout: Layout, appraiser: Appraiser, budget: int) -> Status:
    node, steps = tree.state["expanded"], tree.state["steps"]
    tree.state["expanded"] += 1
    for step in steps[: sufficient_steps(tree.nodes[node]["board"], layout, steps)]:
        child = make_child(tree, layout, node, step)
        if insert(tree.transpositions, class_key(child, layout)):
            status = add_entry(tree, node, step, budget)
            if status != PAUSED:
                return status
            cost = (
                cost_of(child, layout, appraiser.weights, appraiser.appraisals)
                - appraiser.lowest_cost
            )
            push(tree.queues, tree.entries, child["stage"], tree.state["positions"] - 1, cost)
    return PAUSED
