"""Choosing among plans by rollouts, in rounds after which the clearly worse ones drop out."""

from math import sqrt
from random import Random
from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Record, Records
from hermann_solver.evaluation.player_value import CERTAIN, UNIT_BITS, chance_of
from hermann_solver.players.planner.rollouts import Rollouts, roll_out

# How far each player looks past the next unseen card, stage by stage.
#
# That pays most after the last deal.


class Lookahead(NamedTuple):
    rounds: int
    weights: tuple[int, ...]  # for the mean of a rollout's chances at successive decisions
    trust: int  # the networks' own value of a plan counts as so many samples
    margin: float = 1  # a plan whose chance is this far below the best is not tried
    standard_errors: float = 1.5  # a plan that is so far behind drops out


Schedule = tuple[Lookahead, ...]  # by stage

_NONE = Lookahead(0, (1,), 1)
_DEEP = (8, 4, 3, 5)

PLANNER_SAMPLES = 32  # in a round
PLANNER: Schedule = (
    _NONE,
    _NONE,
    _NONE,
    Lookahead(1, (1,), trust=30, margin=0.013),
    Lookahead(1, (3, 2), trust=22, margin=0.022),
    Lookahead(1, (1,), trust=7, margin=0.07),
)
EXPERT: Schedule = (
    Lookahead(1, (1, 1), trust=160, margin=0.005),
    Lookahead(3, _DEEP, trust=80, margin=0.02),
    Lookahead(6, _DEEP, trust=56, margin=0.035),
    Lookahead(8, _DEEP, trust=32, margin=0.05),
    Lookahead(10, _DEEP, trust=26, margin=0.07),
    Lookahead(12, _DEEP, trust=8, margin=0.15, standard_errors=2),
)


WORTHWHILE = 0.003  # a plan stays in only while it may be this much better than the leader
OPEN = 7 << (UNIT_BITS - 1)  # log-odds beyond which little is at stake
SAMPLES_AT_ONCE = 128


class Race:
    """Compares plans of the last search on the same samples. `plans` must have the best first."""

    def __init__(
        self, rollouts: Rollouts, plans: Records, lookahead: Lookahead, seed: int, stop: Event
    ) -> None:
        self._rollouts, self._plans, self._lookahead = rollouts, plans, lookahead
        self._rng, self._stop = Random(seed), stop
        self._values = np.array([chance_of(value) for value in plans["value"].tolist()])
        self._outcomes = np.empty((0, len(plans)), np.int64)  # a row for each sample

    def winner(self, samples_in_a_round: int) -> Record:
        is_open = abs(self._plans["value"][0]) < OPEN
        self._keep(self._values >= self._values[0] - self._lookahead.margin * CERTAIN)
        for _ in range(self._lookahead.rounds * is_open):
            if len(self._plans) > 1:
                self.run(self._evenly(samples_in_a_round))
                self._drop_the_worse()
        plan: Record = self._plans[np.argmax(self.chances())]
        return plan

    def run(self, samples: int) -> None:
        weights, parts = np.array(self._lookahead.weights), [self._outcomes]
        for done in range(0, samples, SAMPLES_AT_ONCE):
            if done and self._stop.is_set():
                break
            count, seed = min(SAMPLES_AT_ONCE, samples - done), self._rng.getrandbits(63)
            chances = roll_out(self._rollouts, self._plans, count, len(weights), seed)
            parts.append(chances @ weights // weights.sum())
        self._outcomes = np.concatenate(parts)

    def chances(self) -> list[float]:
        """Of winning, for each plan that is still in."""
        totals = self._outcomes.sum(axis=0) + self._lookahead.trust * self._values
        return [total / (self._count * CERTAIN) for total in totals.tolist()]

    def errors(self, rival: int | None = None) -> list[float]:
        """The standard error of each chance, or of its difference from a rival's."""
        outcomes = self._outcomes - (0 if rival is None else self._outcomes[:, [rival]])
        # In whole numbers, whose sums do not depend on the machine.
        sums = zip(outcomes.sum(axis=0).tolist(), (outcomes**2).sum(axis=0).tolist(), strict=True)
        n = len(outcomes)
        return [
            sqrt((n * squares - total**2) / self._count) / (n * CERTAIN) for total, squares in sums
        ]

    @property
    def _count(self) -> int:
        return len(self._outcomes) + self._lookahead.trust

    def _evenly(self, samples: int) -> int:
        """Round `samples` to a multiple of the number of unseen cards, so each turns equally often.

        It is left as it is if there are far more unseen cards than samples.
        """
        unseen = max(int(self._rollouts.seen["unseen"].sum()), 1)
        return samples if 2 * unseen > 3 * samples else round(samples / unseen) * unseen

    def _drop_the_worse(self) -> None:
        chances = np.array(self.chances())
        leader = int(np.argmax(chances))
        at_best = chances + self._lookahead.standard_errors * np.array(self.errors(leader))
        stays = at_best > chances[leader] + WORTHWHILE
        stays[leader] = True
        self._keep(stays)

    def _keep(self, stays: NDArray[np.bool_]) -> None:
        self._plans, self._values = self._plans[stays], self._values[stays]
        self._outcomes = self._outcomes[:, stays]
