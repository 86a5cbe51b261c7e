"""The planner's games in training, as samples for temporal-difference learning, TD(λ)."""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.splitmix import GOLDEN, draw_below, mix
from dealkit.learning.network import Network
from hermann_solver.compiled.board import BOARD, CARDS, LAYOUT, pack, set_rules
from hermann_solver.compiled.column import UNSEEN, make_run
from hermann_solver.compiled.dealing import lay_out_deal
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.position import COLUMNS, Rules
from hermann_solver.players.judgement.chances import CERTAIN, UNIT_BITS, chance_of
from hermann_solver.players.judgement.families import DEALING, MOST_FEATURES, OUTLOOK, TURN
from hermann_solver.players.judgement.judge import head_for, list_features
from hermann_solver.players.planning.endings import wins_quickly
from hermann_solver.players.planning.plans import (
    NO_PLAN,
    Breadth,
    Planner,
    carry_out,
    find_plans,
    is_deal,
    new_planner,
)
from hermann_solver.players.planning.states import enter_pool
from hermann_solver.players.view import count_unseen
from hermann_solver.proof.pool import POOL, Pool
from hermann_solver.proof.prover import Prover
from hermann_solver.solving.workspace import own_workspace
from hermann_solver.training.rules import training_rules

# A narrower search plays more games, and teaches nearly the same.
BREADTH, MOST_STATES = Breadth(800, 8, 5 << UNIT_BITS), 3200
MOST_PLANS = 50  # each turns one of 45 cards, or deals
# Plans that are worse by about these log-odds are tried now and then, to learn their worth too.
TEMPERATURE = 0.02 * (1 << UNIT_BITS)
# A game ends when it is as good as decided, but for one in eight, which keep the values true.
DECIDED, PLAYED_OUT = 7 << (UNIT_BITS - 1), 8

SAMPLE = np.dtype(
    [
        ("target", np.float32),
        ("head", np.int16),
        ("count", np.int16),
        ("features", np.int16, MOST_FEATURES),
    ]
)
GAME = np.dtype(
    [
        ("board", BOARD),
        ("pool", POOL),
        ("layout", LAYOUT),
        ("seen", LAYOUT),
        ("cards", np.int8, CARDS),
        ("best", np.float32, MOST_PLANS),  # for each decision, the chance of the best plan
        ("chosen", np.float32, MOST_PLANS),
    ],
    align=True,
)


class Games(NamedTuple):
    samples: Records
    results: list[float]  # of those under the default rules: 1, 0, or a decided game's chance


def play_games(network: Network, trace: float, deals: range) -> Games:
    """`trace` is λ: the share of a target that comes from beyond the next decision."""
    planner, prover = new_planner(network, MOST_STATES), own_workspace().narrow.prover
    game = new_record(GAME)
    game["seen"] = pack(lay_out(1, Rules()).as_seen())[1]
    game["seen"]["buried"][:, :COLUMNS] = make_run(UNSEEN, 1)
    samples, count, results = np.empty(2 * MOST_PLANS * len(deals), SAMPLE), 0, []
    for deal in deals:
        for layout in game["layout"], game["seen"]:
            set_rules(layout, training_rules(deal))
        plans, result = _play(planner, prover, game, deal, samples[count:])
        _set_targets(game, result, trace, samples[count : count + 2 * plans])
        count += 2 * plans
        if training_rules(deal) == Rules():
            results.append(result)
    return Games(samples[:count], results)


@kernel
def _play(
    planner: Planner, prover: Prover, game: Record, deal: int, samples: Records
) -> tuple[int, float]:
    """Describe the outlook and the end of each plan. Return the number of plans, and the result."""
    pool, layout, seen = game["pool"], game["layout"], game["seen"]
    lay_out_deal(game["board"], layout, deal, game["cards"])
    enter_pool(pool, game["board"], layout)
    count = 0
    while count_unseen(pool["board"], layout, seen):
        best = find_plans(planner, pool, seen, BREADTH)
        if best == NO_PLAN:
            return count, 0.0
        value = planner.plans[best]["value"]
        if abs(value) > DECIDED and deal % PLAYED_OUT:
            return count, chance_of(value) / CERTAIN
        plan = planner.plans[_draw_plan(planner, mix(np.uint64(deal * MOST_PLANS + count)))]
        game["best"][count] = chance_of(value) / CERTAIN
        game["chosen"][count] = chance_of(plan["value"]) / CERTAIN
        outlook = planner.graph.nodes[planner.graph.nodes[plan["node"]]["outlook"]]["pool"]
        _describe(planner, game, outlook, OUTLOOK, samples[2 * count])
        kind = DEALING if is_deal(planner, plan) else TURN
        _describe(planner, game, carry_out(planner, plan, seen), kind, samples[2 * count + 1])
        game["pool"] = carry_out(planner, plan, layout)
        count += 1
    return count, 1.0 * wins_quickly(prover, pool, layout, planner.state["arrangement"])


@inline
def _draw_plan(planner: Planner, random_state: np.uint64) -> int:
    """A softmax choice, by adding Gumbel noise to each value."""
    chosen, greatest = NO_PLAN, -np.inf
    for number in range(planner.state["plans"]):
        random_state += GOLDEN
        uniform = (draw_below(random_state, CERTAIN) + 0.5) / CERTAIN
        value = planner.plans[number]["value"] - TEMPERATURE * np.log(-np.log(uniform))
        if value > greatest:
            chosen, greatest = number, value
    return chosen


@kernel
def _describe(planner: Planner, game: Record, pool: Pool, kind: int, sample: Record) -> None:
    sample["count"] = list_features(planner.judge, pool, game["seen"], sample["features"])
    sample["head"] = head_for(kind, pool, game["seen"])


@kernel
def _set_targets(game: Record, result: float, trace: float, samples: Records) -> None:
    """What a worse plan was expected to cost does not count against the decisions before it."""
    target = result
    for number in range(len(samples) // 2 - 1, -1, -1):
        samples[2 * number]["target"] = samples[2 * number + 1]["target"] = target
        target = game["best"][number] + trace * (target - game["chosen"][number])
