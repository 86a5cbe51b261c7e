"""Playing deals: in one compiled loop, unless one of the players is a bot."""

from collections.abc import Sequence
from typing import NewType

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import highest_bit
from dealkit.jit.kernel import Record, Records, inline, kernel
from dealkit.jit.splitmix import players_stream
from dealkit.jit.vectors import load, store
from dealkit.many import deal_array
from dealkit.system.threads import Stop, StoppedError
from solo_sim.compiled.dealing import Terms
from solo_sim.compiled.game import PackedGame, new_game
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.compiled.public_state import LONGEST_GAME, NOBODY
from solo_sim.players.lockstep import play_with_bots
from solo_sim.players.policies import Policies
from solo_sim.players.rollouts import Rollouts
from solo_sim.players.seating import Seating, begin, play_on

Result = NewType("Result", Record)

RESULT = np.dtype(
    [
        ("cell", np.int16),
        ("called", np.int8),  # -1 in a Solo
        ("tricks", np.int8),
        ("trumps", np.int8),
        ("length", np.int8),
        ("moves", np.int8, LONGEST_GAME),
    ],
    align=True,
)


def simulate(
    deals: Sequence[int] | Integers,
    seating: Seating,
    stop: Stop | None = None,
    passing: Integers | None = None,
) -> Records:
    """A result for each deal. `passing` names for each a seat, from 0, that is made to pass."""
    stop = stop or Stop()
    conditions = seating.conditions
    numbers = deal_array(deals)
    results = np.empty(len(deals), RESULT)
    if passing is None:
        passing = np.full(len(deals), NOBODY)
    if any(player.script for player in seating.players):
        _record_all(play_with_bots(numbers, seating, stop, passing), results)
        return results
    rollouts = seating.rollouts(stop)
    played = _play_deals(
        new_game(),
        seating.policies,
        rollouts,
        conditions.seed,
        conditions.terms,
        numbers,
        passing,
        results,
    )
    if played < len(deals):
        raise StoppedError
    return results


@kernel
def _play_deals(
    game: PackedGame,
    policies: Policies,
    rollouts: Rollouts | None,
    seed: int,
    terms: Terms,
    deals: Integers,
    passing: Integers,
    results: Records,
) -> int:
    for number, deal in enumerate(deals):
        begin(game, terms, deal, passing[number])
        play_on(game, policies, rollouts, players_stream(deal, seed), passing[number], 0)
        if rollouts is not None:  # noqa: SIM102 - numba drops the branch only if it stands alone
            if rollouts.stop[0]:
                return number
        _record(game, results[number])
    return len(deals)


@kernel
def _record_all(games: Records, results: Records) -> None:
    for number in range(len(games)):
        _record(games[number], results[number])


@inline
def _record(game: PackedGame, result: Result) -> None:
    public = game["public"]
    result["cell"], result["called"] = cell_of(game), highest_bit(public["called"])
    result["tricks"], result["trumps"] = game["tricks"], public["trumps"]
    result["length"] = public["length"]
    store(result["moves"], load(public["moves"], public["moves"]))
