"""The planner's games in training, as lessons for temporal-difference learning, TD(λ)."""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.splitmix import GOLDEN, draw_below, mix
from hermann_solver.compiled.board import BOARD, CARDS, LAYOUT, pack, set_rules
from hermann_solver.compiled.column import UNSEEN, make_run
from hermann_solver.compiled.dealing import lay_out_deal
from hermann_solver.evaluation.player_value import CERTAIN, UNIT_BITS, chance_of
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.position import COLUMNS, Rules
from hermann_solver.players.networks import Networks
from hermann_solver.players.planner.plans import (
    MOST_PLANS,
    NO_PLAN,
    Breadth,
    Planner,
    carry_out,
    find_plans,
    new_planner,
)
from hermann_solver.players.planner.rollouts import new_rollouts, wins_quickly
from hermann_solver.players.view import count_unseen
from hermann_solver.pool.states import POOL, enter_pool
from hermann_solver.proof.prover import Prover
from hermann_solver.solving.workspace import own_workspace
from hermann_solver.training.player.lessons import LESSON, describe_plan
from hermann_solver.training.player.trials import Examiner, hold_trial, new_examiner
from hermann_solver.training.rules import training_rules

# A narrower search plays more games, and teaches nearly the same.
BREADTH, MOST_STATES = Breadth(1000, 8, 5 << UNIT_BITS), 4000
MOST_DECISIONS = 50  # each turns one of 45 cards, or deals
# Plans that are worse by about these log-odds are tried now and then, to learn their worth too.
TEMPERATURE = 0.02 * (1 << UNIT_BITS)
# A game ends when it is as good as decided, but for one in eight, which keep the values true.
DECIDED, PLAYED_OUT = 7 << (UNIT_BITS - 1), 8
TRIALS = 0.1  # the share of decisions that get one at even odds, where most is at stake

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


class Games(NamedTuple):
    lessons: Records  # the plans that were played
    trials: Records
    results: list[float]  # of those under the default rules: 1, 0, or a decided game's chance


def play_games(networks: Networks, trace: float, deals: range) -> Games:
    """`trace` is λ: the share of a target that comes from beyond the next decision."""
    planner, prover = new_planner(networks, MOST_STATES), own_workspace().narrow.prover
    game = new_record(GAME)
    game["seen"] = pack(lay_out(1, Rules()).as_seen())[1]
    game["seen"]["buried"][:, :COLUMNS] = make_run(UNSEEN, 1)
    lessons = np.empty(MOST_DECISIONS, LESSON)
    trials = np.empty((MOST_DECISIONS, MOST_PLANS), LESSON)
    all_lessons, all_trials, results, examiners = [], [], [], {}
    for deal in deals:
        rules = training_rules(deal)
        for layout in game["layout"], game["seen"]:
            set_rules(layout, rules)
        if rules not in examiners:  # what one remembers holds for its rules only
            examiners[rules] = new_examiner(new_rollouts(planner, game["seen"], BREADTH))
        decisions, tried, result = _play(examiners[rules], prover, game, deal, lessons, trials)
        _set_targets(game, result, trace, lessons[:decisions])
        all_lessons.append(lessons[:decisions].tobytes())  # bytes copy far faster than fields
        all_trials.append(trials[:tried].tobytes())
        if rules == Rules():
            results.append(result)
    played, compared = (
        np.frombuffer(b"".join(parts), LESSON) for parts in (all_lessons, all_trials)
    )
    return Games(played, compared.reshape(-1, MOST_PLANS), results)


@kernel
def _play(
    examiner: Examiner, prover: Prover, game: Record, deal: int, lessons: Records, trials: Records
) -> tuple[int, int, float]:
    """Return the numbers of lessons and of trials that have been filled in, and the result."""
    planner = examiner.rollouts.planner
    pool, layout, seen = game["pool"], game["layout"], game["seen"]
    lay_out_deal(game["board"], layout, deal, game["cards"])
    enter_pool(pool, game["board"], layout)
    count = tried = 0
    while count_unseen(pool["board"], layout, seen):
        best = find_plans(planner, pool, seen, BREADTH)
        if best == NO_PLAN:
            return count, tried, 0.0
        chance = chance_of(planner.plans[best]["value"]) / CERTAIN
        if abs(planner.plans[best]["value"]) > DECIDED and deal % PLAYED_OUT:
            return count, tried, chance
        random_state = mix(np.uint64(deal * MOST_DECISIONS + count))
        if draw_below(random_state, CERTAIN) < CERTAIN * TRIALS * 4 * chance * (1 - chance):
            tried += hold_trial(examiner, prover, mix(random_state), trials[tried])
        plan = planner.plans[_draw_plan(planner, random_state)]
        game["best"][count], game["chosen"][count] = chance, chance_of(plan["value"]) / CERTAIN
        describe_plan(planner, plan, seen, lessons[count])
        game["pool"] = carry_out(planner, plan, layout)
        count += 1
    return count, tried, 1.0 * wins_quickly(prover, pool, layout, planner.state["arrangement"])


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
def _set_targets(game: Record, result: float, trace: float, lessons: Records) -> None:
    """What a worse plan was expected to cost does not count against the decisions before it."""
    target = result
    for number in range(len(lessons) - 1, -1, -1):
        lessons[number]["target"] = target
        target = game["best"][number] + trace * (target - game["chosen"][number])
