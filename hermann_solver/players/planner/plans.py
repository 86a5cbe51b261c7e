"""The plans that a search finds.

A plan ends where a card is turned, or in a deal. A deal's outlook is the state before it.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.bits import bit_count, has_bit
from dealkit.jit.kernel import Integers, Record, Records, inline, kernel, new_record
from dealkit.jit.records import copy_record
from dealkit.nn.features import feature
from dealkit.nn.network import Network, activations_dtype, output_for_amounts, shape_of
from hermann_solver.compiled.board import ROWS, Board, Layout
from hermann_solver.compiled.column import CYCLE
from hermann_solver.compiled.moves import DEAL, play
from hermann_solver.evaluation.player_features import AMOUNTS, CORRECTOR_HEADS, DEALING
from hermann_solver.evaluation.player_value import (
    UNIT_BITS,
    Judge,
    head_for,
    log_odds,
    look_at,
    new_judge,
)
from hermann_solver.plain.position import COLUMNS
from hermann_solver.players.networks import Networks
from hermann_solver.players.planner.search import (
    ROOT,
    TURNING_COLUMNS,
    WOULD_TAKE,
    Graph,
    is_complete,
    most_states,
    new_graph,
    search,
)
from hermann_solver.pool.arrangements import ARRANGEMENT, first_arrangement, next_tails
from hermann_solver.pool.states import LOOSE, POOL, Pool, advance, enter_pool, is_stuck, step_source

# A plan's value: its log-odds of winning.
#
# The judge rates the state in which the plan ends, and its outlook. Their weighted mean misses what
# the turned card may be worth among the choices that are left. So a second, tiny network, the
# *corrector*, adds to it. Its inputs are amounts, most of them from the plan's prospects.

OUTLOOK_WEIGHT, END_WEIGHT = 2, 1
ONE = 1 << UNIT_BITS


class Corrector(NamedTuple):
    network: Network
    amounts: Integers  # of the plan that was valued last
    activations: Record


def new_corrector(network: Network) -> Corrector:
    activations = new_record(activations_dtype(shape_of(network)))
    return Corrector(network, np.zeros(AMOUNTS, np.int16), activations)


@kernel
def plan_value(corrector: Corrector, nodes: Records, number: int, end: int, seen: Layout) -> int:
    """Of the plan that turns a card at a node or deals from it, if the judge gives its `end`."""
    node = nodes[number]
    _measure(node, nodes[node["prospects"]["outlook"]], end, seen, corrector.amounts)
    head = corrector_head(node, seen)
    weighted = OUTLOOK_WEIGHT * int(node["prospects"]["best"]) + END_WEIGHT * end
    correction = output_for_amounts(
        corrector.network, corrector.amounts, head, corrector.activations
    )
    return weighted // (OUTLOOK_WEIGHT + END_WEIGHT) + correction


@inline
def corrector_head(node: Record, seen: Layout) -> int:
    stage = int(node["pool"]["board"]["stage"])
    return feature(CORRECTOR_HEADS, int(node["turned"] > 0), stage, int(seen["pile_runs"]))


@inline
def _measure(node: Record, outlook: Record, end: int, seen: Layout, amounts: Integers) -> None:
    """Each amount is shifted and scaled to lie near 0, and to vary by about ONE."""
    prospects, pool, best = node["prospects"], node["pool"], int(outlook["value"])
    unseen = runs_moved = 0
    for card in range(CYCLE):
        unseen += seen["unseen"][card]
    for index in range(COLUMNS):
        runs_moved += pool["heights"][index] - outlook["pool"]["heights"][index]
    height = pool["heights"][step_source(node["step"])] if node["turned"] else 0
    measured = (
        ONE,
        best // 2,
        4 * (end - best),
        4 * (node["value"] - best),
        4 * (prospects["best_unturned"] - best),
        max(2 * (prospects["best_stuck"] - best), -2 * ONE),
        ONE * (outlook["turned"] - 2) // 2,
        ONE * (runs_moved - 2) // 3,
        ONE * (outlook["pool"]["board"]["piled"] - pool["board"]["piled"]) // 3,
        ONE * pool["spaces"],
        ONE * outlook["pool"]["spaces"],
        ONE * (height - 3) // 3,
        ONE * (unseen - 50) // 30,
        *_measure_openings(prospects["free_openings"], seen, unseen),
        *_measure_openings(prospects["all_openings"], seen, unseen),
    )
    for number in range(len(measured)):
        amounts[number] = min(max(measured[number], -6 * ONE), 6 * ONE)


@inline
def _measure_openings(openings: int, seen: Layout, unseen: int) -> tuple[int, int, int]:
    """The chances that the turned card can move on and can take a run, and the turning columns."""
    moving_on = taking = 0
    for card in range(CYCLE):
        moving_on += seen["unseen"][card] * has_bit(openings, card)
        taking += seen["unseen"][card] * has_bit(openings, WOULD_TAKE + card)
    return (
        8 * ONE * moving_on // max(unseen, 1) - 3 * ONE,
        8 * ONE * taking // max(unseen, 1) - 2 * ONE,
        ONE * (bit_count(openings >> TURNING_COLUMNS) - 2) // 2,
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
    enough: int  # the value of an outlook that ends the search


THOROUGH = Breadth(20_000, 200, 7 << UNIT_BITS)


class Planner(NamedTuple):
    """Working memory, for the views of one game."""

    judge: Judge
    corrector: Corrector
    graph: Graph
    plans: Records
    state: Record


def new_planner(networks: Networks, most_states: int) -> Planner:
    judge, corrector = new_judge(networks.judge), new_corrector(networks.corrector)
    graph = new_graph(most_states)
    return Planner(judge, corrector, graph, np.empty(len(graph.nodes), PLAN), new_record(_STATE))


@kernel
def find_plans(planner: Planner, pool: Pool, seen: Layout, breadth: Breadth) -> int:
    """List the plans, and return the number of the best one, or NO_PLAN.

    A search that finds none is repeated with more states, as far as the planner has room.
    """
    graph, states = planner.graph, breadth.states
    while True:
        search(graph, planner.judge, pool, seen, min(states, most_states(graph)), breadth.enough)
        _list_plans(planner, seen)
        if planner.state["plans"] or is_complete(graph) or states >= most_states(graph):
            break
        states *= 4
    deal = _best_plan(planner, True)
    if deal != NO_PLAN:
        _value_deal(planner, planner.plans[deal], seen, breadth.arrangements)
    return _best_plan(planner, False)


@inline
def is_deal(planner: Planner, plan: Record) -> bool:
    return not planner.graph.nodes[plan["node"]]["turned"]


@inline
def value_of_turn(planner: Planner, node: int, seen: Layout) -> int:
    nodes = planner.graph.nodes
    return plan_value(planner.corrector, nodes, node, int(nodes[node]["end_value"]), seen)


@kernel
def board_to_deal_on(planner: Planner, plan: Record) -> Board:
    pool, arrangement = planner.graph.nodes[plan["node"]]["pool"], planner.state["arrangement"]
    first_arrangement(arrangement, pool, False)
    for _ in range(plan["arrangement"]):
        next_tails(arrangement, pool)
    board: Board = arrangement["board"]
    return board


@kernel
def find_last_step(planner: Planner, plan: Record, last_step: Record) -> None:
    nodes = planner.graph.nodes
    last_step["deals"], last_step["step"] = is_deal(planner, plan), nodes[plan["node"]]["step"]
    if last_step["deals"]:
        last_step["pool"]["board"] = board_to_deal_on(planner, plan)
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
def carry_out(planner: Planner, plan: Record, layout: Layout) -> Pool:
    """The state to which a plan leads if the cards lie as in `layout`, until the next call."""
    end: Pool = planner.state["end"]
    find_last_step(planner, plan, planner.state["last_step"])
    take_last_step(planner.state["last_step"], layout, end)
    return end


@kernel
def _list_plans(planner: Planner, seen: Layout) -> None:
    nodes, count = planner.graph.nodes, 0
    for number in range(planner.graph.state["nodes"]):
        node, plan = nodes[number], planner.plans[count]
        plan["node"], plan["arrangement"] = number, 0
        if node["ends_a_plan"]:
            plan["value"] = value_of_turn(planner, number, seen)
            count += 1
        elif not node["turned"] and _may_deal(node["pool"], seen):
            _value_deal(planner, plan, seen, 1)
            count += 1
    planner.state["plans"] = count


@inline
def _may_deal(pool: Pool, seen: Layout) -> bool:
    return bool(pool["board"]["stage"] < ROWS and (seen["deal_any_time"] or is_stuck(pool, seen)))


@kernel
def _value_deal(planner: Planner, plan: Record, seen: Layout, arrangements: int) -> None:
    """Give a deal the best of its first arrangements."""
    node, judge = planner.graph.nodes[plan["node"]], planner.judge
    arrangement, end = planner.state["arrangement"], planner.state["end"]
    first_arrangement(arrangement, node["pool"], False)
    best = 0
    for number in range(arrangements):
        play(arrangement["board"], seen, DEAL)
        enter_pool(end, arrangement["board"], seen)
        look_at(judge, end, seen)
        value = log_odds(judge, head_for(DEALING, end, seen))
        if number == 0 or value > best:
            plan["arrangement"], best = number, value
        if number + 1 == arrangements or not next_tails(arrangement, node["pool"]):
            break
    plan["value"] = plan_value(planner.corrector, planner.graph.nodes, plan["node"], best, seen)


@inline
def _best_plan(planner: Planner, among_deals: bool) -> int:
    plans, best = planner.plans, NO_PLAN
    for number in range(planner.state["plans"]):
        is_better = best == NO_PLAN or plans[number]["value"] > plans[best]["value"]
        if is_better and (not among_deals or is_deal(planner, plans[number])):
            best = number
    return best


MOST_PLANS = 5
FOR_A_COLUMN = 3  # the most that turn the same card, or deal, so that they are not all alike
MARGIN = 1 << (UNIT_BITS - 1)  # log-odds below the best
DEALS = LOOSE  # in place of a column


def ranked_plans(planner: Planner) -> Records:
    plans = planner.plans[: planner.state["plans"]]
    return plans[np.argsort(-plans["value"], kind="stable")]


def shortlist(planner: Planner) -> Records:
    """The best plans of the last search, the best first."""
    plans = np.empty(MOST_PLANS, PLAN)
    return plans[: fill_shortlist(planner, plans)]


@kernel
def fill_shortlist(planner: Planner, plans: Records) -> int:
    """`shortlist`, for kernels. Return the number of plans."""
    for count in range(MOST_PLANS):
        best = NO_PLAN
        for number in range(planner.state["plans"]):
            plan = planner.plans[number]
            is_better = best == NO_PLAN or plan["value"] > planner.plans[best]["value"]
            if is_better and _may_join(planner, plan, plans[:count]):
                best = number
        if best == NO_PLAN:
            return count
        plans[count] = planner.plans[best]
    return MOST_PLANS


@inline
def _may_join(planner: Planner, plan: Record, listed: Records) -> bool:
    alike = 0
    for other in listed:
        if other["node"] == plan["node"] or plan["value"] < other["value"] - MARGIN:
            return False
        alike += _column_of(planner, other) == _column_of(planner, plan)
    return alike < FOR_A_COLUMN


@inline
def _column_of(planner: Planner, plan: Record) -> int:
    node = planner.graph.nodes[plan["node"]]
    return step_source(node["step"]) if node["turned"] else DEALS


def hasty_plans(planner: Planner, seen: Layout) -> Records:
    """The single steps that turn a card, but are no plans since another way keeps more open."""
    nodes = planner.graph.nodes[: planner.graph.state["nodes"]]
    hasty = np.flatnonzero(
        (nodes["parent"] == ROOT) & (nodes["turned"] > 0) & ~nodes["ends_a_plan"]
    )
    plans = np.zeros(len(hasty), PLAN)
    plans["node"], plans["value"] = (
        hasty,
        [value_of_turn(planner, node, seen) for node in hasty.tolist()],
    )
    return plans
