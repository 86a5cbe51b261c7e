"""A flat Monte Carlo player for Solo: `solo compare examples/solo_monte_carlo.py:MonteCarlo`."""

from random import Random

import numpy as np

from solo_sim.api import ACTIONS, Games, View


class MonteCarlo:
    """It tries each move in the same guesses at the hidden cards, and lets `master` play on."""

    phases = frozenset({"card", "choice"})
    otherwise = "master"
    samples = 200
    rng: Random

    def choose(self, view: View, legal: list[str]) -> str:
        if len(legal) == 1:
            return legal[0]
        guesses = Games.sample(view, self.rng, self.samples)

        def pay(move: str) -> float:
            after = guesses.play(np.full(self.samples, ACTIONS.index(move)))
            return float(after.play_out("master").pay[:, view.seat - 1].mean())

        return max(legal, key=pay)
