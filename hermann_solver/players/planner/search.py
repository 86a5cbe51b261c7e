"""A best-first search of the states that a player can reach with the cards in sight.

It goes on past a turned card as if that card were of no use, but never past a deal. Each node then
gets a summary of its *subtree*, which is all that the search found beyond it:

- its *best successor*: the best state that can be reached whatever the turned card is;
- its *outs*: the ways in which a turned card could be of use. It could move on or be piled, or a
  run could go on it. Another column in which a card can be turned is an out too.

A set of outs is one word:

    61       52 51         26 25            0
    | columns  | would take  | could move on |
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.heap import pop, push
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.records import copy_record
from hermann_solver.compiled.board import Layout
from hermann_solver.compiled.column import ALL_CARDS, CYCLE, UNSEEN
from hermann_solver.compiled.moves import wanted_cards
from hermann_solver.evaluation.columns import Evaluator
from hermann_solver.evaluation.player_features import SUCCESSOR, TURN
from hermann_solver.evaluation.player_value import log_odds, look_at, stack_for
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.states import (
    LOOSE,
    MOST_STEPS,
    POOL,
    Pool,
    PoolStep,
    advance,
    base_of,
    first_card,
    is_stuck,
    list_steps,
    pool_key,
    step_source,
)

WOULD_TAKE, TURNING_COLUMNS = CYCLE, 2 * CYCLE  # where the parts of a set of outs begin
NO_VALUE = -(1 << 20)

SUBTREE = np.dtype(
    [
        ("successor", np.int32),  # the best node
        ("best", np.int32),  # its value
        ("best_unturned", np.int32),  # the best value with no further card turned
        ("best_stuck", np.int32),  # and with no move owed
        ("own_outs", np.int64),
        ("free_outs", np.int64),  # on the ways to the successor, so they cost nothing
        ("all_outs", np.int64),
    ],
    align=True,
)


@inline
def start_subtree(subtree: Record, node: int, value: int, pool: Pool, seen: Layout) -> None:
    """The summary for a node with nothing beyond it."""
    subtree["successor"], subtree["best"], subtree["best_unturned"] = node, value, value
    subtree["best_stuck"] = value if is_stuck(pool, seen) else NO_VALUE
    outs = _outs(pool, seen)
    subtree["own_outs"] = subtree["free_outs"] = subtree["all_outs"] = outs


@inline
def inherit(parent: Record, child: Record, turns_a_card: bool) -> bool:
    """Add a child's summary to its parent's, and tell whether that changed anything."""
    before = _summary(parent)
    if child["best"] > parent["best"]:
        parent["successor"], parent["best"] = child["successor"], child["best"]
        parent["free_outs"] = parent["own_outs"]
    if child["best"] == parent["best"]:
        parent["free_outs"] |= child["free_outs"]
    if not turns_a_card:
        parent["best_unturned"] = max(parent["best_unturned"], child["best_unturned"])
    parent["best_stuck"] = max(parent["best_stuck"], child["best_stuck"])
    parent["all_outs"] |= child["all_outs"]
    return _summary(parent) != before


@inline
def _summary(subtree: Record) -> tuple[int, int, int]:
    values = subtree["best"] + subtree["best_unturned"] + subtree["best_stuck"]  # each grows
    return values, subtree["free_outs"], subtree["all_outs"]


@inline
def _outs(pool: Pool, seen: Layout) -> int:
    bases = turning = 0
    for index in range(COLUMNS):
        base, has_runs = base_of(pool, index), pool["heights"][index] > 0
        bases |= has_runs << base
        turning |= (base == UNSEEN) << index
    could_move_on = (pool["placeable"] | wanted_cards(pool["board"], seen)) & ALL_CARDS
    want_a_place = (bases | pool["homeless"]) & ~pool["placeable"] & ALL_CARDS
    return int((turning << TURNING_COLUMNS) | ((want_a_place >> 1) << WOULD_TAKE) | could_move_on)


ROOT = FREE_SLOT = 0  # no step leads back to the root, so it needs no slot
NODE_BITS = 24
EDGES_FOR_A_NODE = 8
FEWEST_SLOTS = 256

NODE = np.dtype(
    [
        ("pool", POOL),
        ("key", np.uint64),
        ("parent", np.int32),
        ("step", np.int32),
        ("turned", np.int32),  # cards, on the way here
        ("value", np.int32),  # log-odds, as a successor
        ("end_value", np.int32),  # and as the end of a plan
        ("ends_a_plan", np.bool_),
        ("subtree", SUBTREE),
    ],
    align=True,
)
EDGE = np.dtype([("parent", np.int32), ("child", np.int32)])
STATE = np.dtype(
    [
        ("nodes", np.int64),
        ("edges", np.int64),
        ("slot_mask", np.int64),
        ("steps", np.int32, MOST_STEPS + 1),
    ]
)


class Graph(NamedTuple):
    state: Record
    nodes: Records
    edges: Records  # those that follow a turned card
    frontier: Integers  # a heap of values, each with its node
    slots: Integers  # the transposition table


def new_graph(most_states: int) -> Graph:
    room = most_states + MOST_STEPS + 1
    return Graph(
        new_record(STATE),
        np.empty(room, NODE),
        np.empty(EDGES_FOR_A_NODE * room, EDGE),
        np.empty(room + 1, np.int64),
        np.empty(4 * room, np.int32),
    )


@inline
def most_states(graph: Graph) -> int:
    return len(graph.nodes) - MOST_STEPS - 1


@inline
def is_complete(graph: Graph) -> bool:
    """Whether the last search reached every state."""
    return bool(graph.frontier[0] == 0)


@kernel
def grow_graph(
    graph: Graph, evaluator: Evaluator, pool: Pool, seen: Layout, states: int, enough: int
) -> None:
    """Search about so many states, or until a turned card has a successor worth `enough`."""
    state, nodes, steps = graph.state, graph.nodes, graph.state["steps"]
    state["slot_mask"] = FEWEST_SLOTS - 1
    while state["slot_mask"] < 2 * (states + MOST_STEPS):
        state["slot_mask"] += state["slot_mask"] + 1
    for slot in range(state["slot_mask"] + 1):
        graph.slots[slot] = FREE_SLOT
    state["nodes"] = state["edges"] = graph.frontier[0] = 0
    nodes[ROOT]["pool"], nodes[ROOT]["turned"], nodes[ROOT]["ends_a_plan"] = pool, 0, False
    _add_node(graph, evaluator, seen)

    while not is_complete(graph) and state["nodes"] < states:
        number = pop(graph.frontier) & ((1 << NODE_BITS) - 1)
        node = nodes[number]
        if node["turned"] and node["value"] >= enough:
            break
        for step in steps[: list_steps(node["pool"], seen, steps)[0]]:
            if first_card(step) != UNSEEN:
                _try_step(graph, evaluator, seen, number, step)
    _back_up_subtrees(graph)


@inline
def _try_step(
    graph: Graph, evaluator: Evaluator, seen: Layout, number: int, step: PoolStep
) -> None:
    state, nodes, slots, source = graph.state, graph.nodes, graph.slots, step_source(step)
    parent, child = nodes[number], nodes[state["nodes"]]
    copy_record(child["pool"], parent["pool"])
    advance(child["pool"], seen, step)
    child["key"] = pool_key(child["pool"])[0]
    slot = int(np.int64(child["key"])) & state["slot_mask"]
    while slots[slot] != FREE_SLOT and nodes[slots[slot]]["key"] != child["key"]:
        slot = (slot + 1) & state["slot_mask"]
    if slots[slot] == FREE_SLOT:
        turns = source != LOOSE and base_of(child["pool"], source) == UNSEEN
        child["parent"], child["step"], child["turned"] = number, step, parent["turned"] + turns
        child["ends_a_plan"], slots[slot] = turns and not parent["turned"], state["nodes"]
        _add_node(graph, evaluator, seen)
    if parent["turned"]:
        # It is better to turn the card first, and to take the other steps knowing it.
        nodes[slots[slot]]["ends_a_plan"] = False
        if state["edges"] < len(graph.edges):
            edge = graph.edges[state["edges"]]
            edge["parent"], edge["child"] = number, slots[slot]
            state["edges"] += 1


@inline
def _add_node(graph: Graph, evaluator: Evaluator, seen: Layout) -> None:
    number = graph.state["nodes"]
    node = graph.nodes[number]
    graph.state["nodes"] += 1
    look_at(evaluator, node["pool"], seen)
    node["value"] = log_odds(evaluator, stack_for(SUCCESSOR, node["pool"], seen))
    start_subtree(node["subtree"], number, node["value"], node["pool"], seen)
    if node["ends_a_plan"]:
        node["end_value"] = log_odds(evaluator, stack_for(TURN, node["pool"], seen))
    push(graph.frontier, (np.int64(node["value"]) << NODE_BITS) | number)


@inline
def _back_up_subtrees(graph: Graph) -> None:
    nodes, has_changed = graph.nodes, True
    while has_changed:
        has_changed = False
        for at in range(graph.state["edges"] - 1, -1, -1):
            parent, child = nodes[graph.edges[at]["parent"]], nodes[graph.edges[at]["child"]]
            turns_a_card = child["turned"] > parent["turned"]
            has_changed |= inherit(parent["subtree"], child["subtree"], turns_a_card)
