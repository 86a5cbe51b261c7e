"""Choosing among plans by rollouts, in rounds after which those that are far behind drop out.

A plan's chance starts as the networks' own. Each later decision of a rollout makes a *correction*
to the one before, and a correction counts by how little of it is luck. So a few samples change
next to nothing, and more effort does no harm.
"""

from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.records import copy_record
from hermann_solver.compiled.board import Layout
from hermann_solver.evaluation.player_value import CERTAIN, chance_of
from hermann_solver.players.planner.plans import MOST_PLANS
from hermann_solver.players.planner.rollouts import Rollouts, fill_chances
from hermann_solver.players.planner.search import ROOT
from hermann_solver.players.planner.twister import TWISTER, draw_63_bits, seed_twister
from hermann_solver.proof.prover import Prover


class Uncertainty(NamedTuple):
    """How far the networks' difference between two plans can be trusted."""

    error: float  # its standard error, at even odds
    trust: int  # it counts as so many samples of the first correction


# By stage, as measured on tuning deals.
UNCERTAINTIES = (
    Uncertainty(error=0.003, trust=120),
    Uncertainty(error=0.007, trust=40),
    Uncertainty(error=0.014, trust=20),
    Uncertainty(error=0.02, trust=20),
    Uncertainty(error=0.028, trust=20),
    Uncertainty(error=0.043, trust=5),
)
LATER_TRUST = (350, 900)  # against the second correction and the third, which are mostly luck
DEPTH = 1 + len(LATER_TRUST)

SAMPLES_IN_A_ROUND = 32
MOST_IN_A_ROUND = 48  # when that number is rounded up
EFFORT_FOR_A_ROUND = 4
STANDARD_ERRORS = 2
WORTHWHILE = 0.011  # with no effort, a plan is tried only if it may be this much better

_STATE = np.dtype(
    [
        ("plans", np.int64),  # that are still in
        ("stage", np.int64),
        ("weights", np.int64, DEPTH),  # for each correction, its trust and its samples so far
        ("results", np.int64, MOST_IN_A_ROUND * MOST_PLANS * DEPTH),  # of a round
        ("twister", TWISTER),
    ]
)


class Race(NamedTuple):
    """Compares plans of the last search on the same samples."""

    plans: Records
    corrections: Integers  # for each plan and each decision, their sum over the samples
    state: Record


def new_race(plans: Records) -> Race:
    return Race(plans, np.empty((len(plans), DEPTH), np.int64), new_record(_STATE))


@kernel
def start_race(race: Race, nodes: Records, plans: int) -> None:
    """Enter so many of its plans."""
    state = race.state
    state["plans"], state["stage"] = plans, nodes[ROOT]["pool"]["board"]["stage"]
    trusts = (UNCERTAINTIES[state["stage"]].trust, *LATER_TRUST)
    for decision in range(DEPTH):
        state["weights"][decision] = trusts[decision]
        for at in range(plans):
            race.corrections[at, decision] = 0


@kernel
def add_samples(race: Race, results: Integers) -> None:
    """Count the chances that `fill_chances` has found, and replace each by its correction."""
    samples, plans, depth = results.shape
    for sample in range(samples):
        for at in range(plans):
            chance = chance_of(race.plans[at]["value"])
            for decision in range(depth):
                correction = results[sample, at, decision] - chance
                results[sample, at, decision] = correction
                race.corrections[at, decision] += correction
                chance += correction
    for decision in range(depth):
        race.state["weights"][decision] += samples


@kernel
def chance_in(race: Race, at: int) -> float:
    """Of winning with a plan. Whole numbers add alike on every machine."""
    trusted = 0
    for decision in range(DEPTH):
        trusted += race.corrections[at, decision] * CERTAIN // race.state["weights"][decision]
    return (chance_of(race.plans[at]["value"]) + trusted / CERTAIN) / CERTAIN


@kernel
def winner(
    race: Race, rollouts: Rollouts, prover: Prover, effort: int, seed: np.uint64, stop: Integers
) -> Record:
    """Run a race of up to MOST_PLANS, until its effort is spent or a stop's flag is set.

    The first round looks one decision ahead, and has the same samples at any effort.
    """
    state, samples = race.state, _samples_in_a_round(rollouts.seen)
    worthwhile = WORTHWHILE / sqrt(1 + effort)
    depth, random_state = 1, np.uint64(0)
    for done in range(1 + ceil(effort / EFFORT_FOR_A_ROUND)):
        _drop_those_behind(race, done, worthwhile)
        plans = state["plans"]
        if plans == 1 or stop[0]:
            break
        if done == 1:
            seed_twister(state["twister"], seed)
        if done:
            depth, random_state = DEPTH, draw_63_bits(state["twister"])
        results = state["results"][: samples * plans * depth].reshape((samples, plans, depth))
        fill_chances(rollouts, prover, race.plans[:plans], random_state, results)
        add_samples(race, results)
    plan: Record = race.plans[_leader(race)]
    return plan


@inline
def _samples_in_a_round(seen: Layout) -> int:
    """A multiple of the number of unseen cards, so that each turns equally often.

    It is not one if there are far more unseen cards than samples.
    """
    unseen = max(int(seen["unseen"].sum()), 1)
    if unseen > MOST_IN_A_ROUND:
        return SAMPLES_IN_A_ROUND
    return round(SAMPLES_IN_A_ROUND / unseen) * unseen


@kernel
def _leader(race: Race) -> int:
    leader = 0
    for at in range(race.state["plans"]):
        if chance_in(race, at) > chance_in(race, leader):
            leader = at
    return leader


@kernel
def _drop_those_behind(race: Race, rounds_done: int, worthwhile: float) -> None:
    """Less is at stake when the game is nearly decided, and less in doubt after each round."""
    state, leader = race.state, _leader(race)
    best = chance_in(race, leader)
    error = UNCERTAINTIES[state["stage"]].error * 4 * best * (1 - best) / sqrt(1 + 2 * rounds_done)
    kept = 0
    for at in range(state["plans"]):
        if at == leader or chance_in(race, at) + STANDARD_ERRORS * error > best + worthwhile:
            copy_record(race.plans[kept], race.plans[at])
            for decision in range(DEPTH):
                race.corrections[kept, decision] = race.corrections[at, decision]
            kept += 1
    state["plans"] = kept
