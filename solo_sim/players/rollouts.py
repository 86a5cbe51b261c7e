"""Rollouts: a sampled deal is played to its end after each move, to see what the move pays.

In a rollout each seat sees only its own hand. So nobody knows a hidden partner too soon, or goes
for Tou because the cards happen to lie well, as they would in an open-hand solution.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records, inline
from dealkit.system.threads import Stop
from solo_sim.compiled.game import GAME, PackedGame
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.compiled.public_state import Seat
from solo_sim.players.policies import Policies, roll_out
from solo_sim.players.sampling import Sampler, new_sampler

# The sampler's settings when the other players are unknown: no odd move rules a hand out.
LENIENT = {"odd_pass": 3, "odd_bid": 4, "odd_contract": 0, "odd_card": 4, "patience": 32}
SAMPLED, ROLLED_OUT = range(2)  # the places in `Rollouts.games`
_BITS_OF_A_PAY = 16


class Rollouts(NamedTuple):
    """The settings and the working memory of one thread's rollouts."""

    models: Policies  # how the four seats are assumed to play
    payments: Integers
    effort: int  # the deals to sample for a decision
    sampler: Sampler
    games: Records
    bits_dropped: int  # from a gain, so that its square fits a word under any tariff
    stop: Integers


def new_rollouts(models: Policies, payments: Integers, effort: int, stop: Stop) -> Rollouts:
    return Rollouts(
        models=models._replace(styles=models.styles.copy()),
        payments=payments,
        effort=effort,
        sampler=new_sampler(LENIENT),
        games=np.zeros(2, GAME),
        bits_dropped=max(int(payments.max()).bit_length() - _BITS_OF_A_PAY, 0),
        stop=stop.flag,
    )


@inline
def rollout_pay(rollouts: Rollouts, game: PackedGame, seat: Seat) -> int:
    """The seat's pay after a rollout. All rollouts of one sample share their random state."""
    roll_out(rollouts.models, game, ~rollouts.sampler["random_state"])
    pay: int = rollouts.payments[cell_of(game), seat]
    return pay
