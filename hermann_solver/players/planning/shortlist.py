"""The few plans that deserve a closer look."""

import numpy as np

from dealkit.jit.kernel import Record, Records, inline, kernel
from hermann_solver.compiled.board import Layout
from hermann_solver.players.judgement.chances import UNIT_BITS
from hermann_solver.players.planner.search import ROOT
from hermann_solver.players.planner.plans import NO_PLAN, PLAN, Planner, value_of_turn
from hermann_solver.pool.states import LOOSE, step_source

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
