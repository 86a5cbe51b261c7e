"""The solver's searches in training, and the value of each position that one has expanded.

A position's value is the best that any step offers: the fall in the hand-made cost, less the
price of the moves, plus most of the value of where it leads. It is never below zero. The search
does not expand an ending, whose value is given.
"""

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Records, inline, kernel
from dealkit.nn.features import keep_features
from hermann_solver.compiled.board import ROWS, Board, Layout, set_rules
from hermann_solver.compiled.dealing import lay_out_deal
from hermann_solver.compiled.keys import key_of
from hermann_solver.compiled.moves import DEAL, moves_in, take_step
from hermann_solver.evaluation.columns import Evaluator
from hermann_solver.evaluation.handmade import cost_of
from hermann_solver.evaluation.solver_value import MOVE_COST, UNIT_BITS, WEIGHT_SHIFT, list_features
from hermann_solver.plain.position import training_rules
from hermann_solver.proof.prover import Prover, begin, forget, prove
from hermann_solver.search import WON
from hermann_solver.solving.guide import SolverGuide
from hermann_solver.solving.narrow import Narrow, narrow_steps
from hermann_solver.solving.portfolio import Attempt
from hermann_solver.solving.tree import Tree
from hermann_solver.solving.workspace import own_workspace

Floats = NDArray[np.float64]

DISCOUNT = 0.96
DOUBT = 4 * MOVE_COST  # taken off a position that was not expanded: the best of many is overrated
BLOCKERS_IN_A_DEAL = 14  # the rise in cost that a deal is forgiven

EDGE = np.dtype([("parent", np.int32), ("child", np.int32), ("gain", np.int32)])
SLOT = np.dtype([("key", np.uint64), ("entry", np.int32), ("cost", np.int32)])
MOST_EDGES_FOR_A_POSITION = 40


# Positions of one search are much alike, so many short searches teach more than a few long ones.
SAMPLING_BUDGET = 6000
SHARE_KEPT = 0.3
# An ending's value comes from the prover. One that is hard to refute was nearly good enough.
ENDING_BUDGET = 2000
WON_ENDING, FOR_EACH_DOUBLING = 700, 26

FEATURES_KEPT = 312  # of a position, which hardly ever has more
EXAMPLE = np.dtype(
    [("target", np.float32), ("stage", np.int16), ("features", np.int16, FEATURES_KEPT)]
)


def search_deal(guide: SolverGuide, deal: int, budget: int) -> tuple[Attempt, bool]:
    workspace = own_workspace()
    set_rules(workspace.layout, training_rules(deal))
    lay_out_deal(workspace.board, workspace.layout, deal, workspace.line)
    forget(workspace.narrow.prover)
    attempt = Attempt(workspace, guide)
    attempt.start(budget)
    return attempt, attempt.advance(budget, budget) == WON


def examples_of_deal(guide: SolverGuide, deal: int) -> tuple[Records, bool]:
    attempt, won = search_deal(guide, deal, SAMPLING_BUDGET)
    narrow, layout = attempt.narrow, own_workspace().layout
    nodes = narrow.tree.nodes[: narrow.tree.state["expanded"] - (not won)]
    endings = np.zeros(len(nodes))
    _value_endings(nodes, layout, narrow.prover, endings)
    value = backed_up_values(narrow, layout, endings)
    kept = np.flatnonzero(np.random.default_rng(deal).random(len(value)) < SHARE_KEPT)
    examples = np.empty(len(kept), EXAMPLE)
    _describe_nodes(nodes[kept], layout, narrow.evaluator, examples)
    examples["target"] = value[kept] / (1 << UNIT_BITS)
    return examples, won


@kernel
def _value_endings(nodes: Records, layout: Layout, prover: Prover, values: Floats) -> None:
    for number in range(len(nodes)):
        if nodes[number]["board"]["stage"] == ROWS:
            forget(prover)
            begin(prover, nodes[number]["board"])
            is_won = prove(prover, layout, ENDING_BUDGET) == WON
            doublings = np.log2(prover.state["positions"])
            values[number] = WON_ENDING if is_won else FOR_EACH_DOUBLING * doublings


@kernel
def _describe_nodes(
    nodes: Records, layout: Layout, evaluator: Evaluator, examples: Records
) -> None:
    features = evaluator.scratch["features"]
    for number in range(len(nodes)):
        board, example = nodes[number]["board"], examples[number]
        keep_features(
            features[: list_features(board, layout, evaluator, features)], example["features"]
        )
        example["stage"] = board["stage"]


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
    count = _find_edges(tree, layout, narrow, index, edges)
    _propagate(edges[:count], value)
    backed_up: Floats = value[finished]
    return backed_up


@kernel
def _find_edges(
    tree: Tree,
    layout: Layout,
    narrow: Narrow,
    index: Records,
    edges: Records,
) -> int:
    """List every step between stored positions, also those that the tree had no use for.

    This meets the positions in the order that the search did, and so numbers them alike.
    """
    nodes, steps, spare = tree.nodes, tree.state["steps"], tree.state["expanded"]
    child = nodes[spare]["board"]
    forgiven = (BLOCKERS_IN_A_DEAL * narrow.weights["blocker"]) >> WEIGHT_SHIFT
    count, stored = 0, 1
    for node in range(spare):
        if nodes[node]["board"]["stage"] == ROWS:
            continue
        parent = index[_find(index, nodes[node]["board"], layout, narrow, 0)]
        for step in steps[: narrow_steps(nodes[node]["board"], layout, steps)]:
            nodes[spare] = nodes[node]
            take_step(child, layout, step)
            found = index[_find(index, child, layout, narrow, stored)]
            if found["entry"] == tree.state["positions"] or count == len(edges):
                return count
            stored += found["entry"] == stored
            edge, count = edges[count], count + 1
            edge["parent"], edge["child"] = parent["entry"], found["entry"]
            edge["gain"] = parent["cost"] - found["cost"] - MOVE_COST * moves_in(step)
            edge["gain"] += forgiven * (step == DEAL)
    return count


@inline
def _find(index: Records, board: Board, layout: Layout, narrow: Narrow, if_new: int) -> int:
    key = key_of(board)[0]
    at = int(np.int64(key >> np.uint64(32))) & (len(index) - 1)
    while index[at]["key"] and index[at]["key"] != key:
        at = (at + 1) & (len(index) - 1)
    if not index[at]["key"]:
        index[at]["key"], index[at]["entry"] = key, if_new
        cost = cost_of(board, layout, narrow.weights, narrow.evaluator.outlines)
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
