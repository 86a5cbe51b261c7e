"""The plans that a search finds.

A plan ends where a card is turned, or in a deal. A deal's outlook is the state before it.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.records import copy_record
from hermann_solver.compiled.board import ROWS, Board, Layout
from hermann_solver.compiled.moves import DEAL, play
from hermann_solver.players.judgement.chances import UNIT_BITS
from hermann_solver.players.judgement.families import DEALING
from hermann_solver.players.judgement.judge import Judge, head_for, log_odds, look_at, new_judge
from hermann_solver.players.networks import Networks
from hermann_solver.players.planner.search import Graph, is_complete, most_states, new_graph, search
from hermann_solver.players.planning.states import advance, enter_pool
from hermann_solver.players.planning.values import Corrector, new_corrector, plan_value
from hermann_solver.pool.arrangements import ARRANGEMENT, first_arrangement, next_tails
from hermann_solver.pool.states import POOL, Pool, is_stuck

NO_PLAN = -1

# A deal is made from its node, in the arrangement of that number.
PLAN = np.dtype([(name, np.int32) for name in ("node", "arrangement", "value")])
# All that is needed to finish a plan without its search. For a deal, only the board is filled in.
LAST_STEP = np.dtype([("pool", POOL), ("step", np.int32), ("deals", np.bool_)], align=True)
STATE = np.dtype(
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
    return Planner(judge, corrector, graph, np.empty(len(graph.nodes), PLAN), new_record(STATE))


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
