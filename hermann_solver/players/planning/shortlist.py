"""The few plans that deserve a closer look."""

from collections import Counter

import numpy as np

from dealkit.jit.kernel import Records
from hermann_solver.players.judgement.chances import UNIT_BITS
from hermann_solver.players.planning.graph import ROOT
from hermann_solver.players.planning.plans import PLAN, Planner, value_of_turn
from hermann_solver.proof.pool import LOOSE, step_source

MOST_PLANS = 5
FOR_A_COLUMN = 3  # the most that turn the same card, or deal, so that they are not all alike
MARGIN = 1 << (UNIT_BITS - 1)  # log-odds below the best
DEALS = LOOSE  # in place of a column


def ranked_plans(planner: Planner) -> Records:
    plans = planner.plans[: planner.state["plans"]]
    return plans[np.argsort(-plans["value"], kind="stable")]


def shortlist(planner: Planner) -> Records:
    """The best plans of the last search, the best first."""
    plans = ranked_plans(planner)
    plans = plans[plans["value"] >= plans["value"][0] - MARGIN]
    taken: Counter[int] = Counter()
    kept: list[int] = []
    for number, plan in enumerate(plans):
        node = planner.graph.nodes[plan["node"]]
        column = step_source(int(node["step"])) if node["turned"] else DEALS
        taken[column] += 1
        if taken[column] <= FOR_A_COLUMN:
            kept.append(number)
        if len(kept) == MOST_PLANS:
            break
    shortlisted: Records = plans[kept]
    return shortlisted


def hasty_plans(planner: Planner) -> Records:
    """The single steps that turn a card, but are no plans since another way keeps more open."""
    nodes = planner.graph.nodes[: planner.graph.state["nodes"]]
    hasty = np.flatnonzero(
        (nodes["parent"] == ROOT) & (nodes["turned"] > 0) & ~nodes["ends_a_plan"]
    )
    plans = np.zeros(len(hasty), PLAN)
    plans["node"], plans["value"] = hasty, [value_of_turn(planner, node) for node in hasty.tolist()]
    return plans
