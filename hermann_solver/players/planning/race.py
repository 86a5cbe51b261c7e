"""Choosing among plans by rollouts, in rounds after which the clearly worse ones drop out."""

from math import sqrt
from random import Random
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Record, Records
from hermann_solver.compiled.board import Layout
from hermann_solver.players.judgement.chances import CERTAIN, chance_of
from hermann_solver.players.planning.graph import ROOT
from hermann_solver.players.planning.plans import Planner
from hermann_solver.players.planning.rollouts import DECIDED, Rollouts, roll_out

ROUNDS = 8
# A plan stays in while it may be this much better than the leader, within so many standard errors.
WORTHWHILE, STANDARD_ERRORS = 0.003, 1.5
SAMPLES_AT_ONCE = 64


class Lookahead(NamedTuple):
    weights: tuple[int, ...]  # of a rollout's chance at each decision. Later ones hold more luck.
    trust: int  # the network's own value of a plan counts as so many samples


_EARLY, _LATE = (20, 16, 13, 10, 8, 33), (30, 21, 15, 34)
BY_STAGE = (
    Lookahead(_EARLY, 48),
    Lookahead(_EARLY, 32),
    *[Lookahead(_LATE, 16)] * 3,
    Lookahead(_LATE, 4),
)


class Race:
    """Between plans of the planner's last search. All are tried on the same samples."""

    def __init__(
        self, rollouts: Rollouts, planner: Planner, plans: Records, seen: Layout, seed: int
    ) -> None:
        self._rollouts, self._planner, self._plans, self._seen = rollouts, planner, plans, seen
        self._lookahead: Lookahead = BY_STAGE[planner.graph.nodes[ROOT]["pool"]["board"]["stage"]]
        self._rng = Random(seed)
        self._values = np.array([chance_of(value) for value in plans["value"].tolist()])
        self._outcomes = np.empty((0, len(plans)), np.int64)  # a row for each sample

    def winner(self, samples_in_a_round: int) -> Record:
        for _ in range(ROUNDS * (abs(self._plans["value"][0]) < DECIDED)):
            if len(self._plans) > 1:
                self.run(samples_in_a_round)
                self._drop_the_worse()
        plan: Record = self._plans[np.argmax(self.chances())]
        return plan

    def run(self, samples: int) -> None:
        weights, parts = np.array(self._lookahead.weights), [self._outcomes]
        tried = self._rollouts, self._planner, self._plans, self._seen
        for done in range(0, samples, SAMPLES_AT_ONCE):
            count = min(SAMPLES_AT_ONCE, samples - done)
            chances = roll_out(*tried, count, len(weights), self._rng.getrandbits(63))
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

    def _drop_the_worse(self) -> None:
        chances = np.array(self.chances())
        leader = int(np.argmax(chances))
        at_best = chances + STANDARD_ERRORS * np.array(self.errors(leader))
        stays = at_best > chances[leader] + WORTHWHILE
        stays[leader] = True
        self._plans, self._values = self._plans[stays], self._values[stays]
        self._outcomes = self._outcomes[:, stays]
