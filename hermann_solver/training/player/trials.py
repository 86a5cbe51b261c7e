"""A *trial* compares the best plans of one decision, by the chance at the next decision.

That is averaged over the cards that may be turned, so it holds hardly any luck. It shows small
differences between plans, which are all that a choice depends on, and which one game cannot show.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, Records, kernel
from hermann_solver.evaluation.player_value import CERTAIN
from hermann_solver.players.planner.plans import MOST_PLANS, PLAN, fill_shortlist
from hermann_solver.players.planner.rollouts import Rollouts, fill_chances
from hermann_solver.proof.prover import Prover
from hermann_solver.training.player.lessons import describe_plan

SAMPLES = 40
NO_TARGET = -1  # a trial is a row of MOST_PLANS lessons, and this marks those that it does not use


class Examiner(NamedTuple):
    """Working memory for trials."""

    rollouts: Rollouts
    plans: Records
    chances: Integers


def new_examiner(rollouts: Rollouts) -> Examiner:
    return Examiner(
        rollouts, np.empty(MOST_PLANS, PLAN), np.empty((SAMPLES, MOST_PLANS, 1), np.int64)
    )


@kernel
def hold_trial(examiner: Examiner, prover: Prover, random_state: np.uint64, trial: Records) -> bool:
    """Fill in the trial of the last search, unless it has found no rival for its best plan."""
    rollouts = examiner.rollouts
    plans = examiner.plans[: fill_shortlist(rollouts.planner, examiner.plans)]
    if len(plans) < 2:
        return False
    fill_chances(rollouts, prover, plans, random_state, examiner.chances)
    for at in range(MOST_PLANS):
        trial[at]["target"] = NO_TARGET
    for at in range(len(plans)):
        describe_plan(rollouts.planner, plans[at], rollouts.seen, trial[at])
        total = 0
        for sample in range(SAMPLES):
            total += examiner.chances[sample, at, 0]
        trial[at]["target"] = total / (SAMPLES * CERTAIN)
    return True
