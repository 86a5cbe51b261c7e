"""Trying plans on samples of the unseen cards.

A *rollout* carries out a plan in a sample, and plays on for a few more. That play sees only the
cards that it turns.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.splitmix import GOLDEN, mix, shuffle
from hermann_solver.compiled.board import CARDS, LAYOUT, ROWS, Board, Layout
from hermann_solver.compiled.column import CYCLE, UNSEEN, buried_count, make_run
from hermann_solver.evaluation.player_value import CERTAIN, UNIT_BITS, chance_of
from hermann_solver.plain.position import COLUMNS
from hermann_solver.players.networks import Networks
from hermann_solver.players.planner.plans import (
    LAST_STEP,
    NO_PLAN,
    Breadth,
    PlanSearch,
    find_last_step,
    find_plans,
    new_plan_search,
    take_last_step,
)
from hermann_solver.players.planner.search import ROOT
from hermann_solver.players.view import count_unseen, is_hidden
from hermann_solver.pool.arrangements import Arrangement, first_arrangement
from hermann_solver.pool.states import POOL, Pool, pool_key
from hermann_solver.proof.prover import Prover, begin, forget, own_prover, prove
from hermann_solver.search import WON

# A layout that fits a view, and the view of it as play goes on. Both begin as copies of the view.
SAMPLE = np.dtype(
    [("layout", LAYOUT), ("seen", LAYOUT), ("cards", np.int8, CARDS), ("order", np.int8, CARDS)],
    align=True,
)


@kernel
def draw_sample(
    sample: Record, board: Board, seen: Layout, number: int, count: int, random_state: np.uint64
) -> None:
    """Fill `sample` with guess `number` of the `count` that are drawn from `random_state`.

    Each is a fair shuffle. Over the set, each column's next hidden card runs evenly through the
    unseen cards.
    """
    unseen = _list_unseen(seen, sample["order"])
    cards, turn = sample["cards"][:unseen], number * unseen // count
    for place in range(unseen):
        cards[place] = sample["order"][(place + turn) % unseen]
    shuffle(cards, int(np.int64(mix(random_state))))
    deeper = 0
    for index in range(COLUMNS):
        deeper += buried_count(board["columns"][index]) > 0 and is_hidden(seen, index, 0)
    shuffle(cards[deeper:], int(np.int64(mix(mix(random_state) + np.uint64(number)))))

    layout, uppermost = sample["layout"], 0
    for index in range(COLUMNS):
        is_uppermost = True
        for place in range(buried_count(board["columns"][index]) - 1, -1, -1):
            if is_hidden(seen, index, place):
                layout["buried"][index, place] = make_run(
                    cards[uppermost if is_uppermost else deeper], 1
                )
                uppermost, deeper = uppermost + is_uppermost, deeper + (not is_uppermost)
                is_uppermost = False
        for row in range(board["stage"], ROWS):
            if seen["stock"][row, index] == UNSEEN:
                layout["stock"][row, index] = cards[deeper]
                deeper += 1


@inline
def _list_unseen(seen: Layout, cards: Integers) -> int:
    count = 0
    for card in range(CYCLE):
        for _ in range(seen["unseen"][card]):
            cards[count] = card
            count += 1
    return count


QUICK_BUDGET = 20_000


@kernel
def wins_quickly(prover: Prover, pool: Pool, layout: Layout, arrangement: Arrangement) -> bool:
    """Whether the prover wins an ending. `arrangement` is scratch space."""
    first_arrangement(arrangement, pool)
    forget(prover)
    begin(prover, arrangement["board"])
    budget = int(QUICK_BUDGET)  # for a constant, the prover would be compiled again
    return prove(prover, layout, budget) == WON


# A quick player's decisions, remembered by the view in which they were made.
#
# Rollouts meet the same view often: many samples turn the same card, and plans that differ only in
# the order of their steps meet again.

DECIDED = 4 << UNIT_BITS  # log-odds beyond which a rollout takes the networks' word
QUICK = Breadth(states=300, arrangements=4, enough=DECIDED)
SPARE_ROOM = 4  # a search that finds no plan may grow so many times as large
CACHE_BITS = 13

DECISION = np.dtype(
    [("key", np.uint64), ("chance", np.int32), ("goes_on", np.bool_), ("last_step", LAST_STEP)],
    align=True,
)


class QuickPlayer(NamedTuple):
    """For the views of one game."""

    search: PlanSearch
    decisions: Records


def new_quick_player(networks: Networks) -> QuickPlayer:
    search = new_plan_search(networks, SPARE_ROOM * QUICK.states)
    return QuickPlayer(search, np.zeros(1 << CACHE_BITS, DECISION))


@kernel
def decide(player: QuickPlayer, prover: Prover, pool: Pool, layout: Layout, seen: Layout) -> Record:
    """The decision in a state, until the next call. `seen` is brought up to date."""
    search, unseen = player.search, count_unseen(pool["board"], layout, seen)
    key = _key_of_view(pool, seen)
    decision: Record = player.decisions[key >> np.uint64(64 - CACHE_BITS)]
    if decision["key"] == key:
        return decision
    decision["key"], decision["chance"], decision["goes_on"] = key, 0, False
    if not unseen:
        is_won = wins_quickly(prover, pool, layout, search.state["arrangement"])
        decision["chance"] = CERTAIN * is_won
        return decision
    best = find_plans(search, pool, seen, QUICK)
    if best != NO_PLAN:
        value = search.plans[best]["value"]
        decision["chance"], decision["goes_on"] = chance_of(value), abs(value) < DECIDED
        find_last_step(search, search.plans[best], decision["last_step"])
    return decision


@inline
def _key_of_view(pool: Pool, seen: Layout) -> np.uint64:
    key = pool_key(pool)[0]
    for card in range(CYCLE):
        key = key * GOLDEN + np.uint64(seen["unseen"][card])
    return mix(key)


_STATE = np.dtype([("sample", SAMPLE), ("first", LAST_STEP), ("pool", POOL)], align=True)


class Rollouts(NamedTuple):
    """Working memory, for one game."""

    search: PlanSearch  # whose plans are tried
    seen: Layout  # the view that it has searched
    player: QuickPlayer  # who plays on
    state: Record


def new_rollouts(search: PlanSearch, seen: Layout) -> Rollouts:
    state = new_record(_STATE)
    state["sample"]["layout"] = state["sample"]["seen"] = seen
    networks = Networks(search.evaluator.network, search.residual.network)
    return Rollouts(search, seen, new_quick_player(networks), state)


def roll_out(rollouts: Rollouts, plans: Records, samples: int, depth: int, seed: int) -> Integers:
    """For each sample and each of the planner's plans, the chance at the next `depth` decisions."""
    chances = np.empty((samples, len(plans), depth), np.int64)
    fill_chances(rollouts, own_prover(), plans, np.uint64(seed), chances)
    return chances


@kernel
def fill_chances(
    rollouts: Rollouts, prover: Prover, plans: Records, random_state: np.uint64, chances: Integers
) -> None:
    """Fill `chances`, which has the shape of `roll_out`'s result."""
    search, state = rollouts.search, rollouts.state
    board, samples = search.graph.nodes[ROOT]["pool"]["board"], len(chances)
    for at in range(len(plans)):
        find_last_step(search, plans[at], state["first"])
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
