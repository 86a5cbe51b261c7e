"""The planner's choice. With an effort above 0 it is the expert, who tries more samples."""

from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records, kernel
from dealkit.jit.records import on_stack
from dealkit.system.threads import Stop
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.lines import cut_detours, new_visits
from hermann_solver.players.networks import Networks
from hermann_solver.players.planner.lines import write_ending, write_furthest, write_plan
from hermann_solver.players.planner.plans import (
    MOST_PLANS,
    MOST_STATES,
    NO_PLAN,
    PLAN,
    THOROUGH,
    fill_shortlist,
    find_plans,
    new_plan_search,
)
from hermann_solver.players.planner.race import Race, new_race, start_race, winner
from hermann_solver.players.planner.rollouts import Rollouts, new_rollouts
from hermann_solver.players.whole_games import games_of
from hermann_solver.pool.states import POOL, enter_pool
from hermann_solver.proof.prover import LONGEST_LINE, Prover, own_prover


class PlannersMemory(NamedTuple):
    """For the views of one game."""

    rollouts: Rollouts
    race: Race
    prover: Prover
    visits: Records
    effort: int
    stop: Integers  # its flag


def new_planners_memory(
    networks: Networks, seen: Layout, effort: int, stop: Stop
) -> PlannersMemory:
    """`seen` is the very record that the planner will be shown."""
    rollouts = new_rollouts(new_plan_search(networks, MOST_STATES), seen)
    race = new_race(np.empty(MOST_PLANS, PLAN))
    return PlannersMemory(rollouts, race, own_prover(), new_visits(LONGEST_LINE), effort, stop.flag)


@kernel
def write_best_plan(
    board: Board, seen: Layout, memory: PlannersMemory, random_state: np.uint64, line: Integers
) -> int:
    """Write the moves of the best plan, or of a won ending, and return how many there are."""
    rollouts, race, prover = memory.rollouts, memory.race, memory.prover
    search, pool = rollouts.search, on_stack(POOL)
    length = 0 if seen["unseen"].any() else write_ending(prover, board, seen, line)
    if not length:
        enter_pool(pool, board, seen)
        if find_plans(search, pool, seen, THOROUGH) == NO_PLAN:
            length = write_furthest(search.graph, board, seen, line)
        else:
            start_race(race, search.graph.nodes, fill_shortlist(search, race.plans))
            plan = winner(race, rollouts, prover, memory.effort, random_state, memory.stop)
            length = write_plan(search, plan, board, seen, line)
    return cut_detours(board, seen, line[:length], memory.visits)


planners_games = games_of(write_best_plan)
