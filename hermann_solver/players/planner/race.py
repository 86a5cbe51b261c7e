"""Choosing among plans by rollouts, in rounds after which those that are far behind drop out.

A plan's chance starts as the networks' own. Each later decision of a rollout makes a *correction*
to the one before, and a correction counts by how little of it is luck. So a few samples change
next to nothing, and more effort does no harm.
"""

from itertools import count
from math import ceil, sqrt
from random import Random
from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Record, Records
from hermann_solver.evaluation.player_value import CERTAIN, chance_of
from hermann_solver.players.planner.rollouts import Rollouts, roll_out
from hermann_solver.players.planner.search import ROOT


class Uncertainty(NamedTuple):
    """How far the networks' difference between two plans can be trusted."""

    error: float  # its standard error, at even odds
    trust: int  # it counts as so many samples of the first correction


# By stage, as measured on tuning deals.
UNCERTAINTIES = (
    Uncertainty(error=0.003, trust=120),
    Uncertainty(error=0.007, trust=40),
    Uncertainty(error=0.014, trust=20),
    Uncertainty(error=0.02, trust=20),
    Uncertainty(error=0.028, trust=20),
    Uncertainty(error=0.043, trust=5),
)
LATER_TRUST = (350, 900)  # against the second correction and the third, which are mostly luck
WIDE_SPREAD = 0.25  # an allowance for one sample of those between two plans, at even odds
DEPTH = 1 + len(LATER_TRUST)

SAMPLES_IN_A_ROUND = 32
EFFORT_FOR_A_ROUND = 4
SAMPLES_AT_ONCE = 128
STANDARD_ERRORS = 2
WORTHWHILE = 0.011  # with no effort, a plan is tried only if it may be this much better


class Race:
    """Compares plans of the last search on the same samples. `plans` must have the best first."""

    def __init__(self, rollouts: Rollouts, plans: Records, seed: int, stop: Event) -> None:
        self._rollouts = rollouts
        self._plans = plans
        self._rng = Random(seed)
        self._stop = stop
        self._uncertainty = UNCERTAINTIES[
            rollouts.search.graph.nodes[ROOT]["pool"]["board"]["stage"]
        ]
        self._values = np.array([chance_of(value) for value in plans["value"].tolist()])
        self._corrections = np.empty((0, len(plans), DEPTH), np.int64)  # a row for each sample
        self._weights = np.array([self._uncertainty.trust, *LATER_TRUST])  # with the samples so far

    def winner(self, effort: int) -> Record:
        """The first round looks one decision ahead, and has the same samples at any effort."""
        for done in count():
            self._drop_those_behind(done, WORTHWHILE / sqrt(1 + effort))
            is_spent = done > ceil(effort / EFFORT_FOR_A_ROUND) or self._stop.is_set()
            if is_spent or len(self._plans) == 1:
                break
            samples = self._evenly(SAMPLES_IN_A_ROUND)
            if done:
                self.run(samples)
            else:
                self._add(samples, 1, seed=0)
        plan: Record = self._plans[np.argmax(self.chances())]
        return plan

    def run(self, samples: int) -> None:
        for done in range(0, samples, SAMPLES_AT_ONCE):
            if done and self._stop.is_set():
                break
            self._add(min(SAMPLES_AT_ONCE, samples - done), DEPTH, self._rng.getrandbits(63))

    def chances(self) -> NDArray[np.float64]:
        """Of winning, for each plan that is still in. Whole numbers add alike on every machine."""
        corrections = self._corrections.sum(axis=0) * CERTAIN // self._weights
        chances: NDArray[np.float64] = self._values + corrections.sum(axis=1) / CERTAIN
        return chances / CERTAIN

    def errors(self) -> NDArray[np.float64]:
        """The standard error of each chance, by the luck of the samples."""
        shares = (self._corrections / self._weights).sum(axis=2) / CERTAIN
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
        usual = self._uncertainty.trust * (self._uncertainty.error * at_stake) ** 2
        variances[0] = max(variances[0], usual)
        variances[1:] += (WIDE_SPREAD * at_stake) ** 2 / len(differences)
        return sqrt((variances / self._weights).sum())

    def _add(self, samples: int, depth: int, seed: int) -> None:
        chances = roll_out(self._rollouts, self._plans, samples, depth, seed)
        corrections = np.zeros((samples, len(self._plans), DEPTH), np.int64)
        corrections[..., :depth] = np.diff(chances, prepend=0)
        corrections[..., 0] -= self._values
        self._corrections = np.concatenate([self._corrections, corrections])
        self._weights[:depth] += samples

    def _evenly(self, samples: int) -> int:
        """Round `samples` to a multiple of the number of unseen cards, so each turns equally often.

        It is left as it is if there are far more unseen cards than samples.
        """
        unseen = max(int(self._rollouts.seen["unseen"].sum()), 1)
        if 2 * unseen > 3 * samples:
            return samples
        return round(samples / unseen) * unseen

    def _drop_those_behind(self, rounds_done: int, worthwhile: float) -> None:
        """Less is at stake when the game is nearly decided, and less in doubt after each round."""
        chances = self.chances()
        leader = np.argmax(chances)
        best = chances[leader]
        error = self._uncertainty.error * 4 * best * (1 - best) / sqrt(1 + 2 * rounds_done)
        stays = chances + STANDARD_ERRORS * error > best + worthwhile
        stays[leader] = True
        self._plans = self._plans[stays]
        self._values = self._values[stays]
        self._corrections = self._corrections[:, stays]
