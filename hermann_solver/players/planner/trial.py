"""A race for a hint: no plan drops out, and every sample is kept, to give each chance its error."""

from math import sqrt
from random import Random

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Records
from hermann_solver.evaluation.player_value import CERTAIN
from hermann_solver.players.planner.race import (
    DEPTH,
    UNCERTAINTIES,
    add_samples,
    chance_in,
    new_race,
    start_race,
)
from hermann_solver.players.planner.rollouts import Rollouts, roll_out

SAMPLES_AT_ONCE = 128
WIDE_SPREAD = 0.25  # an allowance for one sample of those between two plans, at even odds


class Trial:
    """Compares plans of the last search on the same samples."""

    def __init__(self, rollouts: Rollouts, plans: Records, seed: int) -> None:
        self._rollouts = rollouts
        self._rng = Random(seed)
        self._race = new_race(plans)
        start_race(self._race, rollouts.search.graph.nodes, len(plans))
        self._corrections = np.empty((0, len(plans), DEPTH), np.int64)  # a row for each sample

    def run(self, samples: int) -> None:
        for done in range(0, samples, SAMPLES_AT_ONCE):
            count, seed = min(SAMPLES_AT_ONCE, samples - done), self._rng.getrandbits(63)
            results = roll_out(self._rollouts, self._race.plans, count, DEPTH, seed)
            add_samples(self._race, results)
            self._corrections = np.concatenate([self._corrections, results])

    def chances(self) -> NDArray[np.float64]:
        """Of winning, for each plan."""
        return np.array([chance_in(self._race, at) for at in range(len(self._race.plans))])

    def errors(self) -> NDArray[np.float64]:
        """The standard error of each chance, by the luck of the samples."""
        shares = (self._corrections / self._race.state["weights"]).sum(axis=2) / CERTAIN
        errors: NDArray[np.float64] = shares.std(axis=0) * sqrt(len(shares))
        return errors

    def error_between(self, one: int, other: int) -> float:
        """The standard error of the difference between two plans' chances, on the same samples.

        Unlike `errors`, it covers the part of each correction that was not trusted.
        """
        differences = (self._corrections[:, one] - self._corrections[:, other]) / CERTAIN
        variances = differences.var(axis=0)
        # A few samples may agree by luck, so they are not left to say how much samples vary.
        at_stake = max(4 * chance * (1 - chance) for chance in self.chances()[[one, other]])
        uncertainty = UNCERTAINTIES[self._race.state["stage"]]
        usual = uncertainty.trust * (uncertainty.error * at_stake) ** 2
        variances[0] = max(variances[0], usual)
        variances[1:] += (WIDE_SPREAD * at_stake) ** 2 / len(differences)
        return sqrt((variances / self._race.state["weights"]).sum())
