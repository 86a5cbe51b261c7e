"""Trying plans on samples of the unseen cards.

A *rollout* carries out a plan in a sample, and plays on for a few more. That play sees only the
cards that it turns.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Integers, Record, Records, inline, kernel, new_record
from hermann_solver.compiled.board import Layout
from hermann_solver.players.judgement.chances import CERTAIN, UNIT_BITS, chance_of
from hermann_solver.players.planning.endings import wins_quickly
from hermann_solver.players.planning.graph import ROOT
from hermann_solver.players.planning.plans import (
    NO_PLAN,
    Breadth,
    Planner,
    carry_out,
    find_plans,
    new_planner,
)
from hermann_solver.players.planning.samples import SAMPLE, draw_sample
from hermann_solver.players.view import count_unseen
from hermann_solver.proof.pool import Pool, pool_key
from hermann_solver.proof.prover import Prover
from hermann_solver.solving.workspace import own_workspace

Keys = NDArray[np.uint64]

DECIDED = 4 << UNIT_BITS  # log-odds beyond which a rollout takes the network's word
QUICK, MOST_QUICK_STATES = Breadth(300, 1, DECIDED), 1200


class Rollouts(NamedTuple):
    """Working memory, for one game."""

    planner: Planner  # whose plans are tried
    seen: Layout  # the view that it has searched
    player: Planner  # who plays on
    sample: Record


def new_rollouts(planner: Planner, seen: Layout) -> Rollouts:
    sample = new_record(SAMPLE)
    sample["layout"] = sample["seen"] = seen
    player = new_planner(planner.judge.network, MOST_QUICK_STATES)
    return Rollouts(planner, seen, player._replace(judge=planner.judge), sample)


def roll_out(rollouts: Rollouts, plans: Records, samples: int, depth: int, seed: int) -> Integers:
    """For each sample and each of the planner's plans, the chance at the next `depth` decisions."""
    chances = np.empty((samples, len(plans), depth), np.int64)
    keys, prover = np.empty((len(plans), depth), np.uint64), own_workspace().narrow.prover
    _roll_out_all(rollouts, prover, plans, np.uint64(seed), keys, chances)
    return chances


@kernel
def _roll_out_all(
    rollouts: Rollouts,
    prover: Prover,
    plans: Records,
    random_state: np.uint64,
    keys: Keys,
    chances: Integers,
) -> None:
    planner, seen = rollouts.planner, rollouts.seen
    board = planner.graph.nodes[ROOT]["pool"]["board"]
    for number in range(len(chances)):
        draw_sample(rollouts.sample, board, seen, number, len(chances), random_state)
        for at in range(len(plans)):
            pool = carry_out(planner, plans[at], rollouts.sample["layout"])
            _play_on(rollouts, prover, pool, at, keys, chances[number])


@kernel
def _play_on(
    rollouts: Rollouts, prover: Prover, pool: Pool, plan: int, keys: Keys, chances: Integers
) -> None:
    """Fill in a plan's row of `chances`, and of `keys`, which name the states that it meets."""
    player, layout, seen = rollouts.player, rollouts.sample["layout"], rollouts.sample["seen"]
    chance, goes_on, twin = 0, True, plan
    for decision in range(chances.shape[1]):
        keys[plan, decision] = pool_key(pool)[0] if goes_on else 0
        if goes_on:
            # Plans often differ only in the order of their steps, and then meet again.
            twin = _first_with_key(keys[:, decision], keys[plan, decision])
            goes_on = twin == plan
        if twin != plan:
            chance = chances[twin, decision]
        elif goes_on and not count_unseen(pool["board"], layout, seen):
            chance = CERTAIN * wins_quickly(prover, pool, layout, player.state["arrangement"])
            goes_on = False
        elif goes_on:
            best = find_plans(player, pool, seen, QUICK)
            chance = 0 if best == NO_PLAN else chance_of(player.plans[best]["value"])
            goes_on = best != NO_PLAN and abs(player.plans[best]["value"]) < DECIDED
            if goes_on:
                pool = carry_out(player, player.plans[best], layout)
        chances[plan, decision] = chance


@inline
def _first_with_key(keys: Keys, key: np.uint64) -> int:
    first = 0
    while keys[first] != key:
        first += 1
    return first
