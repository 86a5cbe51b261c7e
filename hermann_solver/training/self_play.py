"""The planner's games in training, and the two kinds of example that they give.

Each plan that is played learns from what followed it, by temporal-difference learning, TD(λ).

A *comparison* has the best plans of one decision, each with the chance at the next decision. That
is averaged over the cards that may be turned, so it holds hardly any luck. It shows the small
differences between plans, which are all that a choice depends on, and which one game cannot show.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.splitmix import GOLDEN, draw_below, mix
from dealkit.nn.features import keep_features
from hermann_solver.compiled.board import BOARD, CARDS, LAYOUT, Layout, set_rules
from hermann_solver.compiled.dealing import lay_out_deal
from hermann_solver.evaluation.player_features import DEALING, DENSE_FEATURES, SUCCESSOR, TURN
from hermann_solver.evaluation.player_value import (
    CERTAIN,
    UNIT_BITS,
    chance_of,
    list_features,
    log_odds,
    look_at,
    stack_for,
)
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.position import EVERY_RULES, Rules
from hermann_solver.players.networks import Networks
from hermann_solver.players.planner.plans import (
    MOST_PLANS,
    NO_PLAN,
    PLAN,
    Breadth,
    PlanSearch,
    carry_out,
    fill_shortlist,
    find_plans,
    is_deal,
    new_plan_search,
    plan_value,
    residual_stack,
)
from hermann_solver.players.planner.rollouts import (
    Rollouts,
    fill_chances,
    new_rollouts,
    wins_quickly,
)
from hermann_solver.players.view import count_unseen, seen_in_any_deal
from hermann_solver.pool.states import POOL, Pool, enter_pool
from hermann_solver.proof.prover import Prover, own_prover

# A narrower search plays more games, and teaches nearly the same.
BREADTH = Breadth(states=1000, arrangements=8, enough=5 << UNIT_BITS)
MOST_STATES = 4000
MOST_DECISIONS = 50  # each turns one of 45 cards, or deals
# Plans that are worse by about these log-odds are tried now and then, to learn their worth too.
TEMPERATURE = 0.02 * (1 << UNIT_BITS)
# A game ends when it is as good as decided, but for one in eight, which keep the values true.
DECIDED = 7 << (UNIT_BITS - 1)
PLAYED_OUT = 8
# By stage, the share of decisions that get a comparison at even odds, where most is at stake.
# The networks misjudge the later stages most.
COMPARED = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5)
SAMPLES = 40  # in a comparison
FEATURES_KEPT = 272  # of a state, which hardly ever has more
NO_TARGET = -1  # marks the places of a comparison that have no plan

# A plan has two states: its best successor, and its end.
EXAMPLE = np.dtype(
    [
        ("target", np.float32),
        ("residual_stack", np.int16),
        ("inputs", np.int16, (DENSE_FEATURES,)),
        ("stacks", np.int16, (2,)),
        ("features", np.int16, (2, FEATURES_KEPT)),
    ]
)
COMPARISON = np.dtype((EXAMPLE, (MOST_PLANS,)))

GAME = np.dtype(
    [
        ("board", BOARD),
        ("pool", POOL),
        ("layout", LAYOUT),
        ("seen", LAYOUT),
        ("cards", np.int8, CARDS),
        ("best", np.float32, MOST_DECISIONS),  # for each decision, the chance of the best plan
        ("chosen", np.float32, MOST_DECISIONS),
    ],
    align=True,
)


class Lessons(NamedTuple):
    examples: Records  # the plans that were played
    comparisons: Records
    results: list[float]  # of those under the default rules: 1, 0, or a decided game's chance


class _WorkingMemory(NamedTuple):
    rollouts: Rollouts
    prover: Prover
    plans: Records
    chances: Integers


def training_rules(deal: int) -> Rules:
    """The rules under which a tuning deal is played: for two deals in three, the default ones."""
    in_turn = [Rules()] * 13 + EVERY_RULES
    return in_turn[deal % len(in_turn)]


def play_games(networks: Networks, trace: float, deals: range) -> Lessons:
    """`trace` is λ: the share of a target that comes from beyond the next decision."""
    search = new_plan_search(networks, MOST_STATES)
    game = new_record(GAME)
    game["seen"] = seen_in_any_deal(lay_out(1, Rules()))
    examples = np.empty(MOST_DECISIONS * len(deals), EXAMPLE)
    comparisons = np.empty((len(examples), MOST_PLANS), EXAMPLE)
    plans = np.empty(MOST_PLANS, PLAN)
    chances = np.empty((SAMPLES, MOST_PLANS, 1), np.int64)
    played = 0
    compared = 0
    results = []
    memory = {}
    for deal in deals:
        rules = training_rules(deal)
        for layout in game["layout"], game["seen"]:
            set_rules(layout, rules)
        if rules not in memory:  # the decisions that rollouts remember hold for one set of rules
            memory[rules] = _WorkingMemory(
                new_rollouts(search, game["seen"]), own_prover(), plans, chances
            )
        decisions, more, result = _play(
            memory[rules], game, deal, examples[played:], comparisons[compared:]
        )
        _set_targets(game, result, trace, examples[played : played + decisions])
        played += decisions
        compared += more
        if rules == Rules():
            results.append(result)
    return Lessons(examples[:played], comparisons[:compared], results)


@kernel
def _play(
    memory: _WorkingMemory, game: Record, deal: int, examples: Records, comparisons: Records
) -> tuple[int, int, float]:
    """Return how many examples and comparisons have been filled in, and the result."""
    search, pool, layout, seen = memory.rollouts.search, game["pool"], game["layout"], game["seen"]
    lay_out_deal(game["board"], layout, deal, game["cards"])
    enter_pool(pool, game["board"], layout)
    count = compared = 0
    while count_unseen(pool["board"], layout, seen):
        best = find_plans(search, pool, seen, BREADTH)
        if best == NO_PLAN:
            return count, compared, 0.0
        chance = chance_of(search.plans[best]["value"]) / CERTAIN
        if abs(search.plans[best]["value"]) > DECIDED and deal % PLAYED_OUT:
            return count, compared, chance
        random_state = mix(np.uint64(deal * MOST_DECISIONS + count))
        share = COMPARED[pool["board"]["stage"]] * 4 * chance * (1 - chance)
        if draw_below(random_state, CERTAIN) < CERTAIN * share:
            compared += _compare(memory, mix(random_state), comparisons[compared])
        plan = search.plans[_draw_plan(search, random_state)]
        game["best"][count], game["chosen"][count] = chance, chance_of(plan["value"]) / CERTAIN
        _describe_plan(search, plan, seen, examples[count])
        game["pool"] = carry_out(search, plan, layout)
        count += 1
    is_won = wins_quickly(memory.prover, pool, layout, search.state["arrangement"])
    return count, compared, 1.0 * is_won


@kernel
def _compare(memory: _WorkingMemory, random_state: np.uint64, comparison: Records) -> bool:
    """Fill in the comparison for the last search, unless its best plan has no rival."""
    rollouts = memory.rollouts
    plans = memory.plans[: fill_shortlist(rollouts.search, memory.plans)]
    if len(plans) < 2:
        return False
    fill_chances(rollouts, memory.prover, plans, random_state, memory.chances)
    for at in range(MOST_PLANS):
        _describe_plan(
            rollouts.search, plans[min(at, len(plans) - 1)], rollouts.seen, comparison[at]
        )
        total = 0
        for sample in range(SAMPLES):
            total += memory.chances[sample, at, 0]
        comparison[at]["target"] = total / (SAMPLES * CERTAIN) if at < len(plans) else NO_TARGET
    return True


@kernel
def _describe_plan(search: PlanSearch, plan: Record, seen: Layout, example: Record) -> None:
    """Fill in all of an example but its target."""
    nodes = search.graph.nodes
    node, end = nodes[plan["node"]], carry_out(search, plan, seen)
    _describe_state(
        search, nodes[node["subtree"]["successor"]]["pool"], seen, SUCCESSOR, example, 0
    )
    _describe_state(search, end, seen, DEALING if is_deal(search, plan) else TURN, example, 1)
    look_at(search.evaluator, end, seen)
    plan_value(
        search.residual, nodes, plan["node"], log_odds(search.evaluator, example["stacks"][1]), seen
    )
    example["residual_stack"] = residual_stack(node, seen)
    for number in range(DENSE_FEATURES):
        example["inputs"][number] = search.residual.last["inputs"][number]


@kernel
def _describe_state(
    search: PlanSearch, pool: Pool, seen: Layout, kind: int, example: Record, at: int
) -> None:
    example["stacks"][at] = stack_for(kind, pool, seen)
    features = search.evaluator.scratch["features"]
    keep_features(
        features[: list_features(search.evaluator, pool, seen, features)], example["features"][at]
    )


@inline
def _draw_plan(search: PlanSearch, random_state: np.uint64) -> int:
    """A softmax choice, by adding Gumbel noise to each value."""
    chosen, greatest = NO_PLAN, -np.inf
    for number in range(search.state["plans"]):
        random_state += GOLDEN
        uniform = (draw_below(random_state, CERTAIN) + 0.5) / CERTAIN
        value = search.plans[number]["value"] - TEMPERATURE * np.log(-np.log(uniform))
        if value > greatest:
            chosen, greatest = number, value
    return chosen


@kernel
def _set_targets(game: Record, result: float, trace: float, examples: Records) -> None:
    """Set the TD(λ) targets, working back from the result.

    Where a plan other than the best was tried, its expected loss is not passed to earlier ones.
    """
    target = result
    for number in range(len(examples) - 1, -1, -1):
        examples[number]["target"] = target
        target = game["best"][number] + trace * (target - game["chosen"][number])
