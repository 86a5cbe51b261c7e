"""Listing the plans of a search, valuing them, and picking the few that deserve rollouts.

A plan's *value* is its log-odds of winning. The value network rates the state in which the plan
ends, and its best successor, which counts double. For a deal, the state before it stands in for
that successor. The two ratings miss what the turned card may be worth among the choices that are
left. So the small *residual network* adds a correction, from dense features of the plan's subtree.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count, has_bit
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.records import copy_record
from dealkit.jit.vectors import load
from dealkit.nn.features import feature
from dealkit.nn.network import Network, dense_accumulator, output
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.column import CYCLE
from hermann_solver.compiled.moves import DEAL, play
from hermann_solver.evaluation.columns import Evaluator, new_evaluator
from hermann_solver.evaluation.player_features import DEALING, DENSE_FEATURES, RESIDUAL_STACKS
from hermann_solver.evaluation.player_value import (
    UNIT_BITS,
    log_odds,
    look_at,
    stack_for,
)
from hermann_solver.plain.position import COLUMNS
from hermann_solver.players.networks import Networks
from hermann_solver.players.planner.search import (
    ROOT,
    TURNING_COLUMNS,
    WOULD_TAKE,
    Graph,
    grow_graph,
    is_complete,
    most_states,
    new_graph,
)
from hermann_solver.pool.arrangements import ARRANGEMENT, first_arrangement, next_tails
from hermann_solver.pool.states import LOOSE, POOL, Pool, advance, enter_pool, may_deal, step_source

SUCCESSOR_WEIGHT = 2
END_WEIGHT = 1
ONE = 1 << UNIT_BITS


class Residual(NamedTuple):
    network: Network
    last: Record  # its `inputs` for the plan that was valued last


def new_residual(network: Network) -> Residual:
    return Residual(network, new_record(np.dtype([("inputs", np.int16, (DENSE_FEATURES,))])))


@kernel
def plan_value(residual: Residual, nodes: Records, number: int, end: int, seen: Layout) -> int:
    """The value of the plan that turns a card or deals at a node. `end` rates its last state."""
    node, inputs = nodes[number], residual.last["inputs"]
    _measure(node, nodes[node["subtree"]["successor"]], end, seen, inputs)
    accumulator = dense_accumulator(residual.network, load(inputs, inputs))
    correction = output(residual.network, accumulator, residual_stack(node, seen))
    weighted = SUCCESSOR_WEIGHT * int(node["subtree"]["best"]) + END_WEIGHT * end
    return weighted // (SUCCESSOR_WEIGHT + END_WEIGHT) + correction


@inline
def residual_stack(node: Record, seen: Layout) -> int:
    stage = int(node["pool"]["board"]["stage"])
    return feature(RESIDUAL_STACKS, int(node["turned"] > 0), stage, int(seen["pile_runs"]))


@inline
def _measure(node: Record, successor: Record, end: int, seen: Layout, inputs: Integers) -> None:
    """Fill in the dense features. Each is scaled to lie near 0, and to vary by about ONE."""
    subtree, pool, best = node["subtree"], node["pool"], int(successor["value"])
    unseen = runs_moved = 0
    for card in range(CYCLE):
        unseen += seen["unseen"][card]
    for index in range(COLUMNS):
        runs_moved += pool["heights"][index] - successor["pool"]["heights"][index]
    height = pool["heights"][step_source(node["step"])] if node["turned"] else 0
    measured = (
        ONE,
        best // 2,
        4 * (end - best),
        4 * (node["value"] - best),
        4 * (subtree["best_unturned"] - best),
        max(2 * (subtree["best_stuck"] - best), -2 * ONE),
        ONE * (successor["turned"] - 2) // 2,
        ONE * (runs_moved - 2) // 3,
        ONE * (successor["pool"]["board"]["piled"] - pool["board"]["piled"]) // 3,
        ONE * pool["spaces"],
        ONE * successor["pool"]["spaces"],
        ONE * (height - 3) // 3,
        ONE * (unseen - 50) // 30,
        *_measure_outs(subtree["free_outs"], seen, unseen),
        *_measure_outs(subtree["all_outs"], seen, unseen),
    )
    for number in range(len(measured)):
        inputs[number] = min(max(measured[number], -6 * ONE), 6 * ONE)


@inline
def _measure_outs(outs: int, seen: Layout, unseen: int) -> tuple[int, int, int]:
    """Three features of a set of outs, which search.py explains.

    They are the chance that the turned card can move on, the chance that a run can move onto it,
    and the number of columns in which a card can be turned.
    """
    moving_on = taking = 0
    for card in range(CYCLE):
        moving_on += seen["unseen"][card] * has_bit(outs, card)
        taking += seen["unseen"][card] * has_bit(outs, WOULD_TAKE + card)
    return (
        8 * ONE * moving_on // max(unseen, 1) - 3 * ONE,
        8 * ONE * taking // max(unseen, 1) - 2 * ONE,
        ONE * (bit_count(outs >> TURNING_COLUMNS) - 2) // 2,
    )


NO_PLAN = -1

# A deal is made from its node, in the arrangement of that number.
PLAN = np.dtype([(name, np.int32) for name in ("node", "arrangement", "value")])
# All that is needed to finish a plan without its search. For a deal, only the board is filled in.
LAST_STEP = np.dtype([("pool", POOL), ("step", np.int32), ("deals", np.bool_)], align=True)
_STATE = np.dtype(
    [("plans", np.int64), ("last_step", LAST_STEP), ("end", POOL), ("arrangement", ARRANGEMENT)],
    align=True,
)


class Breadth(NamedTuple):
    """How far a search goes."""

    states: int
    arrangements: int  # that are judged for the best deal
    enough: int  # the value of a successor that ends the search


THOROUGH = Breadth(states=20_000, arrangements=200, enough=7 << UNIT_BITS)
MOST_STATES = 160_000  # of a thorough search that finds no plan


class PlanSearch(NamedTuple):
    """Working memory, for the views of one game."""

    evaluator: Evaluator
    residual: Residual
    graph: Graph
    plans: Records
    state: Record


def new_plan_search(networks: Networks, most_states: int) -> PlanSearch:
    evaluator = new_evaluator(networks.value)
    residual = new_residual(networks.residual)
    graph = new_graph(most_states)
    return PlanSearch(
        evaluator, residual, graph, np.empty(len(graph.nodes), PLAN), new_record(_STATE)
    )


@kernel
def find_plans(search: PlanSearch, pool: Pool, seen: Layout, breadth: Breadth) -> int:
    """List the plans, and return the number of the best one, or NO_PLAN.

    A search that finds none is repeated with more states, as far as there is room.
    """
    graph, states = search.graph, breadth.states
    while True:
        grow_graph(
            graph, search.evaluator, pool, seen, min(states, most_states(graph)), breadth.enough
        )
        _list_plans(search, seen)
        if search.state["plans"] or is_complete(graph) or states >= most_states(graph):
            break
        states *= 4
    deal = _best_plan(search, True)
    if deal != NO_PLAN:
        _value_deal(search, search.plans[deal], seen, breadth.arrangements)
    return _best_plan(search, False)


@inline
def is_deal(search: PlanSearch, plan: Record) -> bool:
    return not search.graph.nodes[plan["node"]]["turned"]


@inline
def value_of_turn(search: PlanSearch, node: int, seen: Layout) -> int:
    nodes = search.graph.nodes
    end = int(np.int64(nodes[node]["end_value"]))  # another type would compile another kernel
    return plan_value(search.residual, nodes, node, end, seen)


@kernel
def board_to_deal_on(search: PlanSearch, plan: Record) -> Board:
    pool, arrangement = search.graph.nodes[plan["node"]]["pool"], search.state["arrangement"]
    first_arrangement(arrangement, pool)
    for _ in range(plan["arrangement"]):
        next_tails(arrangement, pool)
    board: Board = arrangement["board"]
    return board


@kernel
def find_last_step(search: PlanSearch, plan: Record, last_step: Record) -> None:
    nodes = search.graph.nodes
    last_step["deals"], last_step["step"] = is_deal(search, plan), nodes[plan["node"]]["step"]
    if last_step["deals"]:
        last_step["pool"]["board"] = board_to_deal_on(search, plan)
    else:
        copy_record(last_step["pool"], nodes[nodes[plan["node"]]["parent"]]["pool"])


@kernel
def take_last_step(last_step: Record, layout: Layout, end: Pool) -> None:
    """Make `end` the state to which the step leads if the cards lie as in `layout`."""
    copy_record(end, last_step["pool"])
    if last_step["deals"]:
        play(end["board"], layout, DEAL)
        enter_pool(end, end["board"], layout)
    else:
        advance(end, layout, last_step["step"])


@kernel
def carry_out(search: PlanSearch, plan: Record, layout: Layout) -> Pool:
    """The state to which a plan leads if the cards lie as in `layout`, until the next call."""
    end: Pool = search.state["end"]
    find_last_step(search, plan, search.state["last_step"])
    take_last_step(search.state["last_step"], layout, end)
    return end


@kernel
def _list_plans(search: PlanSearch, seen: Layout) -> None:
    nodes, count = search.graph.nodes, 0
    for number in range(search.graph.state["nodes"]):
        node, plan = nodes[number], search.plans[count]
        plan["node"], plan["arrangement"] = number, 0
        if node["ends_a_plan"]:
            plan["value"] = value_of_turn(search, number, seen)
            count += 1
        elif not node["turned"] and may_deal(node["pool"], seen):
            _value_deal(search, plan, seen, 1)
            count += 1
    search.state["plans"] = count


@kernel
def _value_deal(search: PlanSearch, plan: Record, seen: Layout, arrangements: int) -> None:
    """Try dealing on up to `arrangements` arrangements. Put the best and its value in `plan`."""
    dealing = int(np.int64(plan["node"]))
    node, evaluator = search.graph.nodes[dealing], search.evaluator
    arrangement, end = search.state["arrangement"], search.state["end"]
    first_arrangement(arrangement, node["pool"])
    best = 0
    for number in range(arrangements):
        play(arrangement["board"], seen, DEAL)
        enter_pool(end, arrangement["board"], seen)
        look_at(evaluator, end, seen)
        value = log_odds(evaluator, stack_for(DEALING, end, seen))
        if number == 0 or value > best:
            plan["arrangement"], best = number, value
        if number + 1 == arrangements or not next_tails(arrangement, node["pool"]):
            break
    plan["value"] = plan_value(search.residual, search.graph.nodes, dealing, best, seen)


@inline
def _best_plan(search: PlanSearch, among_deals: bool) -> int:
    plans, best = search.plans, NO_PLAN
    for number in range(search.state["plans"]):
        is_better = best == NO_PLAN or plans[number]["value"] > plans[best]["value"]
        if is_better and (not among_deals or is_deal(search, plans[number])):
            best = number
    return best


MOST_PLANS = 5
FOR_A_COLUMN = 3  # the most shortlisted plans that may turn the same card, or that may deal
MARGIN = 1 << (UNIT_BITS - 1)  # log-odds below the best
DEALS = LOOSE  # in place of a column


def ranked_plans(search: PlanSearch) -> Records:
    plans = search.plans[: search.state["plans"]]
    return plans[np.argsort(-plans["value"], kind="stable")]


def shortlist(search: PlanSearch) -> Records:
    """The best plans of the last search, the best first."""
    plans = np.empty(MOST_PLANS, PLAN)
    return plans[: fill_shortlist(search, plans)]


@kernel
def fill_shortlist(search: PlanSearch, plans: Records) -> int:
    """Write the shortlist into `plans`, and return its length."""
    for count in range(MOST_PLANS):
        best = NO_PLAN
        for number in range(search.state["plans"]):
            plan = search.plans[number]
            is_better = best == NO_PLAN or plan["value"] > search.plans[best]["value"]
            if is_better and _may_join(search, plan, plans[:count]):
                best = number
        if best == NO_PLAN:
            return count
        plans[count] = search.plans[best]
    return MOST_PLANS


@inline
def _may_join(search: PlanSearch, plan: Record, listed: Records) -> bool:
    alike = 0
    for other in listed:
        if other["node"] == plan["node"] or plan["value"] < other["value"] - MARGIN:
            return False
        alike += _column_of(search, other) == _column_of(search, plan)
    return alike < FOR_A_COLUMN


@inline
def _column_of(search: PlanSearch, plan: Record) -> int:
    node = search.graph.nodes[plan["node"]]
    return step_source(node["step"]) if node["turned"] else DEALS


def hasty_plans(search: PlanSearch, seen: Layout) -> Records:
    """Single steps that turn a card, and that the search dropped: they can be taken later too."""
    nodes = search.graph.nodes[: search.graph.state["nodes"]]
    hasty = np.flatnonzero(
        (nodes["parent"] == ROOT) & (nodes["turned"] > 0) & ~nodes["ends_a_plan"]
    )
    plans = np.zeros(len(hasty), PLAN)
    plans["node"] = hasty
    plans["value"] = [value_of_turn(search, node, seen) for node in hasty.tolist()]
    return plans
