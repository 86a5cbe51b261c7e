"""The job of `simulate`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dealkit.batch.job import Needs
from dealkit.batch.rows import Rows
from dealkit.batch.settings import Settings
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records
from dealkit.stats.moments import Moments, moments
from dealkit.system.threads import Stop
from solo_sim.compiled.outcomes import CELLS, by_cell
from solo_sim.jobs.columns import game_columns, hand_columns, moves_column
from solo_sim.jobs.tallies import TallyJob
from solo_sim.players.seating import Seating
from solo_sim.players.simulation import simulate
from solo_sim.players.styles import Player

BID_GAMES = ("question", "solo", "large")
REPLAYED_ONE_IN = 16  # a power of two


@dataclass(frozen=True, kw_only=True)
class SimulateJob(TallyJob):
    """The tally counts each cell, and ends in the moments of what each bid gains."""

    command = "solo simulate"

    players: Sequence[Player]

    @cached_property
    def needs(self) -> Needs:
        return self._needs_for(self.players, games_in_a_deal=1)

    def choices(self) -> Settings:
        return self.conditions.settings(
            self.players, players=[player.name for player in self.players]
        )

    def empty_tally(self) -> Integers:
        return np.zeros(CELLS + len(BID_GAMES) * len(Moments._fields), object)

    def play(self, deals: Integers, stop: Stop) -> tuple[Integers, Rows | None]:
        return self.sum_up(deals, self.games(deals, stop), stop)

    def games(self, deals: Integers, stop: Stop) -> Records:
        return simulate(deals, self._seating, stop)

    def sum_up(self, deals: Integers, results: Records, stop: Stop) -> tuple[Integers, Rows | None]:
        counts = np.bincount(results["cell"], minlength=CELLS)
        gains = self._gains_over_passing(deals, results["cell"], stop)
        tally = np.concatenate([counts.astype(object), np.array(gains, object).ravel()])
        if not self.with_rows:
            return tally, None
        rows = dict(game_columns(deals, results, self.conditions))
        if self.with_hands:
            rows |= hand_columns(deals, self.conditions)
        if self.with_moves:
            rows["moves"] = moves_column(results)
        return tally, rows

    def _gains_over_passing(self, deals: Integers, cells: Integers, stop: Stop) -> list[Moments]:
        """Play some of the deals again, with the declarer made to pass."""
        chosen = np.flatnonzero(deals & (REPLAYED_ONE_IN - 1) == 0)  # far quicker than %
        played = cells[chosen].astype(np.intp)
        declarers = by_cell("declarer")[played] - 1
        passed = simulate(deals[chosen], self._seating, stop, declarers)
        pays = self.conditions.payments
        gains = pays[played, declarers] - pays[passed["cell"], declarers]
        return [moments(gains[(by_cell("game") == game)[played]]) for game in BID_GAMES]

    @cached_property
    def _seating(self) -> Seating:
        return Seating(self.players, self.conditions)
