"""What a finished search knows about the value of each position that it expanded.

A position's value is the best that any step offers: the fall in the hand-made cost, less the
price of the moves, plus most of the value of where it leads. It is never below zero. The search
does not expand an ending, whose value is given.
"""

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Records, inline, kernel
from hermann_solver.compiled.board import ROWS, Board, Layout
from hermann_solver.compiled.keys import key_of
from hermann_solver.compiled.moves import DEAL, moves_in, take_step
from hermann_solver.evaluation.handmade import cost_of
from hermann_solver.evaluation.solver_value import MOVE_COST, WEIGHT_SHIFT, Evaluator
from hermann_solver.solving.narrow import Narrow, narrow_steps
from hermann_solver.solving.tree import Tree

Floats = NDArray[np.float64]

DISCOUNT = 0.96
DOUBT = 4 * MOVE_COST  # taken off a position that was not expanded: the best of many is overrated
BLOCKERS_IN_A_DEAL = 14  # the rise in cost that a deal is forgiven

EDGE = np.dtype([("parent", np.int32), ("child", np.int32), ("gain", np.int32)])
SLOT = np.dtype([("key", np.uint64), ("entry", np.int32), ("cost", np.int32)])
MOST_EDGES_FOR_A_POSITION = 40


def backed_up_values(narrow: Narrow, layout: Layout, ending_values: Floats) -> Floats:
    """The value of each node but the last, whose expansion may have been cut short.

    `ending_values` has a value for each of those nodes, which is 0 unless the node is an ending.
    """
    tree, positions = narrow.tree, int(narrow.tree.state["positions"])
    finished = tree.nodes["entry"][: len(ending_values)]
    value = tree.entries["value"][:positions].astype(np.float64) - DOUBT
    value[0], value[finished] = 0, ending_values
    index = np.zeros(1 << (2 * positions).bit_length(), SLOT)
    edges = np.empty(MOST_EDGES_FOR_A_POSITION * positions, EDGE)
    count = _find_edges(tree, layout, narrow.evaluator, index, edges)
    _propagate(edges[:count], value)
    backed_up: Floats = value[finished]
    return backed_up


@kernel
def _find_edges(
    tree: Tree,
    layout: Layout,
    evaluator: Evaluator,
    index: Records,
    edges: Records,
) -> int:
    """List every step between stored positions, also those that the tree had no use for.

    This meets the positions in the order that the search did, and so numbers them alike.
    """
    nodes, steps, spare = tree.nodes, tree.state["steps"], tree.state["expanded"]
    child = nodes[spare]["board"]
    forgiven = (BLOCKERS_IN_A_DEAL * evaluator.weights["blocker"]) >> WEIGHT_SHIFT
    count, stored = 0, 1
    for node in range(spare):
        if nodes[node]["board"]["stage"] == ROWS:
            continue
        parent = index[_find(index, nodes[node]["board"], layout, evaluator, 0)]
        for step in steps[: narrow_steps(nodes[node]["board"], layout, steps)]:
            nodes[spare] = nodes[node]
            take_step(child, layout, step)
            found = index[_find(index, child, layout, evaluator, stored)]
            if found["entry"] == tree.state["positions"] or count == len(edges):
                return count
            stored += found["entry"] == stored
            edge, count = edges[count], count + 1
            edge["parent"], edge["child"] = parent["entry"], found["entry"]
            edge["gain"] = parent["cost"] - found["cost"] - MOVE_COST * moves_in(step)
            edge["gain"] += forgiven * (step == DEAL)
    return count


@inline
def _find(index: Records, board: Board, layout: Layout, evaluator: Evaluator, if_new: int) -> int:
    key = key_of(board)[0]
    at = int(np.int64(key >> np.uint64(32))) & (len(index) - 1)
    while index[at]["key"] and index[at]["key"] != key:
        at = (at + 1) & (len(index) - 1)
    if not index[at]["key"]:
        index[at]["key"], index[at]["entry"] = key, if_new
        cost = cost_of(board, layout, evaluator.weights, evaluator.appraisals)
        index[at]["cost"] = cost >> WEIGHT_SHIFT
    return at


@kernel
def _propagate(edges: Records, value: Floats) -> None:
    changed = True
    while changed:
        changed = False
        for number in range(len(edges) - 1, -1, -1):
            edge = edges[number]
            offered = edge["gain"] + DISCOUNT * value[edge["child"]]
            if offered > value[edge["parent"]] + 0.5:
                value[edge["parent"]], changed = offered, True
