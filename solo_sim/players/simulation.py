"""Playing deals: in the compiled loop, unless one of the players is a user's own."""

from collections.abc import Sequence
from typing import NewType

import numpy as np

from dealkit.errors import located
from dealkit.jit.bits import highest_bit
from dealkit.jit.kernel import Integers, Record, Records, kernel
from dealkit.jit.splitmix import GOLDEN, players_stream
from dealkit.system.threads import Stop, StoppedError
from solo_sim.compiled.game import Game, deal_cards, new_game, play, start
from solo_sim.compiled.outcomes import cell_of
from solo_sim.compiled.public_state import BIDDING, LONGEST_GAME, NOBODY, OVER, PASS
from solo_sim.compiled.rules import PackedRules, pack_rules
from solo_sim.plain.cards import deal_hands
from solo_sim.players.policies import Policies
from solo_sim.players.refereed import RefereedGame
from solo_sim.players.rollouts import Rollouts
from solo_sim.players.seating import Seating, choose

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
    stop, house = stop or Stop(), seating.house
    numbers, results = deal_array(deals), np.empty(len(deals), RESULT)
    passing = np.full(len(deals), NOBODY) if passing is None else passing
    if any(player.script for player in seating.players):
        finished = _referee_deals(numbers, seating, stop, passing, results)
    else:
        players = seating.policies, seating.rollouts(stop), house.seed
        rules = pack_rules(house.rules)
        finished = _play_deals(new_game(), *players, rules, numbers, passing, results)
    if finished < len(deals):
        raise StoppedError
    return results


def deal_array(deals: Sequence[int] | Integers) -> Integers:
    if isinstance(deals, range):  # far quicker than going through it
        return np.arange(deals.start, deals.stop, deals.step)
    return np.ascontiguousarray(deals, np.int64)


@kernel
def _play_deals(
    game: Game,
    policies: Policies,
    rollouts: Rollouts | None,
    seed: int,
    rules: PackedRules,
    deals: Integers,
    passing: Integers,
    results: Records,
) -> int:
    public = game["public"]
    for number, deal in enumerate(deals):
        deal_cards(game, deal)
        start(game, rules)
        random_state, passer = players_stream(deal, seed), passing[number]
        while public["phase"] != OVER:
            seat = public["to_move"]
            random_state += GOLDEN
            if seat == passer and public["phase"] == BIDDING:
                play(game, PASS)
            else:
                play(game, choose(policies, rollouts, public, game["hands"][seat], random_state))
        if rollouts is not None:  # noqa: SIM102 - numba drops the branch only if it stands alone
            if rollouts.stop[0]:
                return number
        _record(game, results[number])
    return len(deals)


def _referee_deals(
    deals: Integers, seating: Seating, stop: Stop, passing: Integers, results: Records
) -> int:
    for number, deal in enumerate(deals.tolist()):
        with located(f"deal {deal}"):
            refereed = RefereedGame(deal_hands(deal), seating, deal, stop)
            game = refereed.plain
            while game.phase != "over" and not stop.is_set():
                must_pass = game.phase == "bid" and game.to_move == passing[number] + 1
                refereed.play("pass" if must_pass else refereed.players_move())
        if stop.is_set():
            return number
        _record(refereed.compiled, results[number])
    return len(deals)


@kernel
def _record(game: Game, result: Result) -> None:
    public = game["public"]
    result["cell"], result["called"] = cell_of(game), highest_bit(public["called"])
    result["tricks"], result["trumps"] = game["tricks"], public["trumps"]
    result["length"] = public["length"]
    for number in range(LONGEST_GAME):
        result["moves"][number] = public["moves"][number]
