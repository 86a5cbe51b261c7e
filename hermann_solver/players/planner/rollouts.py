"""Trying plans on samples of the unseen cards.

A *rollout* carries out a plan in a sample, and plays on for a few more. That play sees only the
cards that it turns.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, Record, Records, kernel, new_record
from hermann_solver.compiled.board import Layout
from hermann_solver.players.networks import Networks
from hermann_solver.players.planning.decisions import QuickPlayer, decide, new_quick_player
from hermann_solver.players.planner.search import ROOT
from hermann_solver.players.planner.plans import (
    LAST_STEP,
    Breadth,
    Planner,
    find_last_step,
    take_last_step,
)
from hermann_solver.players.planning.samples import SAMPLE, draw_sample
from hermann_solver.pool.states import POOL
from hermann_solver.proof.prover import Prover
from hermann_solver.solving.workspace import own_workspace

STATE = np.dtype([("sample", SAMPLE), ("first", LAST_STEP), ("pool", POOL)], align=True)


class Rollouts(NamedTuple):
    """Working memory, for one game."""

    planner: Planner  # whose plans are tried
    seen: Layout  # the view that it has searched
    player: QuickPlayer  # who plays on
    state: Record


def new_rollouts(planner: Planner, seen: Layout, breadth: Breadth) -> Rollouts:
    state = new_record(STATE)
    state["sample"]["layout"] = state["sample"]["seen"] = seen
    networks = Networks(planner.judge.network, planner.corrector.network)
    return Rollouts(planner, seen, new_quick_player(networks, breadth), state)


def roll_out(rollouts: Rollouts, plans: Records, samples: int, depth: int, seed: int) -> Integers:
    """For each sample and each of the planner's plans, the chance at the next `depth` decisions."""
    chances = np.empty((samples, len(plans), depth), np.int64)
    fill_chances(rollouts, own_workspace().narrow.prover, plans, np.uint64(seed), chances)
    return chances


@kernel
def fill_chances(
    rollouts: Rollouts, prover: Prover, plans: Records, random_state: np.uint64, chances: Integers
) -> None:
    """`roll_out`, for kernels."""
    planner, state = rollouts.planner, rollouts.state
    board, samples = planner.graph.nodes[ROOT]["pool"]["board"], len(chances)
    for at in range(len(plans)):
        find_last_step(planner, plans[at], state["first"])
        for number in range(samples):
            draw_sample(state["sample"], board, rollouts.seen, number, samples, random_state)
            _play_on(rollouts.player, prover, state, chances[number, at])


@kernel
def _play_on(player: QuickPlayer, prover: Prover, state: Record, chances: Integers) -> None:
    pool, layout, seen = state["pool"], state["sample"]["layout"], state["sample"]["seen"]
    last_step, chance, goes_on = state["first"], 0, True
    for number in range(len(chances)):
        if goes_on:
            take_last_step(last_step, layout, pool)
            decision = decide(player, prover, pool, layout, seen)
            last_step, chance, goes_on = (
                decision["last_step"],
                decision["chance"],
                decision["goes_on"],
            )
        chances[number] = chance
