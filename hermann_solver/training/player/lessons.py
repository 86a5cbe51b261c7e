"""What the networks learn from: plans, each with the chance that it should have been given."""

import numpy as np

from dealkit.jit.kernel import Record, kernel
from hermann_solver.compiled.board import Layout
from hermann_solver.evaluation.player_features import (
    AMOUNTS,
    DEALING,
    MOST_FEATURES,
    OUTLOOK,
    TURN,
)
from hermann_solver.evaluation.player_value import (
    Judge,
    head_for,
    list_features,
    log_odds,
    look_at,
)
from hermann_solver.players.planner.plans import (
    Planner,
    carry_out,
    corrector_head,
    is_deal,
    plan_value,
)
from hermann_solver.pool.states import Pool

STATE = np.dtype([("head", np.int16), ("count", np.int16), ("features", np.int16, MOST_FEATURES)])
LESSON = np.dtype(
    [
        ("target", np.float32),
        ("head", np.int16),  # the corrector's
        ("amounts", np.int16, AMOUNTS),
        ("outlook", STATE),
        ("end", STATE),
    ]
)


@kernel
def describe_plan(planner: Planner, plan: Record, seen: Layout, lesson: Record) -> None:
    """Fill in all but the target."""
    judge, nodes = planner.judge, planner.graph.nodes
    node, end = nodes[plan["node"]], carry_out(planner, plan, seen)
    _describe(judge, nodes[node["prospects"]["outlook"]]["pool"], seen, OUTLOOK, lesson["outlook"])
    _describe(judge, end, seen, DEALING if is_deal(planner, plan) else TURN, lesson["end"])
    look_at(judge, end, seen)
    plan_value(planner.corrector, nodes, plan["node"], log_odds(judge, lesson["end"]["head"]), seen)
    lesson["head"] = corrector_head(node, seen)
    for number in range(AMOUNTS):
        lesson["amounts"][number] = planner.corrector.amounts[number]


@kernel
def _describe(judge: Judge, pool: Pool, seen: Layout, kind: int, state: Record) -> None:
    state["count"] = list_features(judge, pool, seen, state["features"])
    state["head"] = head_for(kind, pool, seen)
