"""Asking a batched policy for its move in many games at once."""

import numpy as np

from dealkit.bots.policies import PolicyBot
from dealkit.errors import InputError
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records, kernel
from solo_sim.compiled.observation import ACTIONS, SIZE, move_of, write_mask, write_observation


def policys_moves(bot: PolicyBot, games: Records, places: Integers, deals: Integers) -> Integers:
    """In the games at these places. Raises InputError, with the deal, if one is illegal."""
    observations = np.zeros((len(places), SIZE), np.int8)
    masks = np.zeros((len(places), len(ACTIONS)), np.int8)
    _observe_each(games, places, observations, masks)
    actions = bot.actions(observations, masks.copy())
    is_legal = masks[np.arange(len(places)), actions]
    if not is_legal.all():
        at = int(is_legal.argmin())
        number = games[places[at]]["public"]["length"] + 1
        legal = " ".join(ACTIONS[action] for action in np.flatnonzero(masks[at]))
        raise InputError(
            f"deal {deals[places[at]]}: move {number}, {ACTIONS[actions[at]]!r}, is illegal:"
            f" choose from {legal}"
        )
    _turn_into_moves(games, places, actions)
    return actions


@kernel
def _observe_each(
    games: Records, places: Integers, observations: Integers, masks: Integers
) -> None:
    for at in range(len(places)):
        game = games[places[at]]
        write_observation(game, game["public"]["to_move"], observations[at])
        write_mask(game, masks[at])


@kernel
def _turn_into_moves(games: Records, places: Integers, actions: Integers) -> None:
    for at in range(len(places)):
        actions[at] = move_of(actions[at], games[places[at]]["public"]["trumps"])
