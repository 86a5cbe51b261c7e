"""A quick player's decisions, remembered by the view in which they were made.

Rollouts meet the same view often: many samples turn the same card, and plans that differ only in
the order of their steps meet again.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Record, Records, inline, kernel
from dealkit.jit.splitmix import GOLDEN, mix
from hermann_solver.compiled.board import Layout
from hermann_solver.compiled.column import CYCLE
from hermann_solver.players.judgement.chances import CERTAIN, UNIT_BITS, chance_of
from hermann_solver.players.networks import Networks
from hermann_solver.players.planning.endings import wins_quickly
from hermann_solver.players.planner.plans import (
    LAST_STEP,
    NO_PLAN,
    Breadth,
    Planner,
    find_last_step,
    find_plans,
    new_planner,
)
from hermann_solver.players.view import count_unseen
from hermann_solver.pool.states import Pool, pool_key
from hermann_solver.proof.prover import Prover

DECIDED = 4 << UNIT_BITS  # log-odds beyond which a rollout takes the networks' word
QUICK = Breadth(300, 4, DECIDED)
SPARE_ROOM = 4  # a search that finds no plan may grow so many times as large
CACHE_BITS = 13

DECISION = np.dtype(
    [("key", np.uint64), ("chance", np.int32), ("goes_on", np.bool_), ("last_step", LAST_STEP)],
    align=True,
)


class QuickPlayer(NamedTuple):
    """For the views of one game."""

    planner: Planner
    breadth: Breadth
    decisions: Records


def new_quick_player(networks: Networks, breadth: Breadth) -> QuickPlayer:
    planner = new_planner(networks, SPARE_ROOM * breadth.states)
    return QuickPlayer(planner, breadth, np.zeros(1 << CACHE_BITS, DECISION))


@kernel
def decide(player: QuickPlayer, prover: Prover, pool: Pool, layout: Layout, seen: Layout) -> Record:
    """The decision in a state, until the next call. `seen` is brought up to date."""
    planner, unseen = player.planner, count_unseen(pool["board"], layout, seen)
    key = _key_of_view(pool, seen)
    decision: Record = player.decisions[key >> np.uint64(64 - CACHE_BITS)]
    if decision["key"] == key:
        return decision
    decision["key"], decision["chance"], decision["goes_on"] = key, 0, False
    if not unseen:
        is_won = wins_quickly(prover, pool, layout, planner.state["arrangement"])
        decision["chance"] = CERTAIN * is_won
        return decision
    best = find_plans(planner, pool, seen, player.breadth)
    if best != NO_PLAN:
        value = planner.plans[best]["value"]
        decision["chance"], decision["goes_on"] = chance_of(value), abs(value) < DECIDED
        find_last_step(planner, planner.plans[best], decision["last_step"])
    return decision


@inline
def _key_of_view(pool: Pool, seen: Layout) -> np.uint64:
    key = pool_key(pool)[0]
    for card in range(CYCLE):
        key = key * GOLDEN + np.uint64(seen["unseen"][card])
    return mix(key)
