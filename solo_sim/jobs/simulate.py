"""Simulating deals in a batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dealkit.batch.job import Chunk, Settings, Summary
from dealkit.jit.kernel import Integers, Records
from dealkit.stats.moments import Moments, moments
from dealkit.system.threads import Stop
from solo_sim.compiled.notation import written_moves
from solo_sim.compiled.outcomes import CELLS, SHAPE, describe_cells
from solo_sim.jobs.hands import hand_columns
from solo_sim.jobs.simulate_summary import BID_GAMES, REPLAYED_ONE_IN, summarise
from solo_sim.jobs.tallies import TallyJob
from solo_sim.plain.cards import PACK
from solo_sim.plain.settlement import GAMES
from solo_sim.players.seating import House, Seating
from solo_sim.players.simulation import simulate
from solo_sim.players.styles import Player

_CARDS = pd.CategoricalDtype(list(map(str, PACK)))
_GAME_OF, _DECLARER_OF, *_ = np.indices(SHAPE).reshape(len(SHAPE), CELLS)  # by cell


@dataclass(frozen=True)
class SimulateJob(TallyJob):
    """The tally counts each cell, and ends in the moments of what each bid gains."""

    command = "solo simulate"

    players: Sequence[Player]
    house: House
    with_rows: bool = False
    with_moves: bool = False
    with_hands: bool = False

    @property
    def everyone(self) -> Sequence[Player]:
        return self.players

    @property
    def choices(self) -> Settings:
        return self.house.settings(self.players, players=[player.name for player in self.players])

    @property
    def written_settings(self) -> Settings:
        """One name stands for all four, as in `--players`."""
        settings, (name, *others) = super().written_settings, {p.name for p in self.players}
        return settings if others else {**settings, "players": name}

    @property
    def empty_tally(self) -> Integers:
        return np.zeros(CELLS + len(BID_GAMES) * len(Moments._fields), object)

    @cached_property
    def seating(self) -> Seating:
        return Seating(self.players, self.house)

    def play(self, deals: Integers, stop: Stop) -> tuple[Integers, pd.DataFrame | None]:
        results = simulate(deals, self.seating, stop)
        counts = np.bincount(results["cell"], minlength=CELLS)
        gains = self._gains_over_passing(deals, results["cell"], stop)
        tally = np.concatenate([counts.astype(object), np.array(gains, object).ravel()])
        return tally, self._rows(deals, results) if self.with_rows else None

    def summarise(self, total: Chunk) -> Summary:
        return summarise(total, self.seating)

    def _gains_over_passing(self, deals: Integers, cells: Integers, stop: Stop) -> list[Moments]:
        """Play some of the deals again, with the declarer made to pass."""
        chosen = np.flatnonzero(deals & (REPLAYED_ONE_IN - 1) == 0)  # far quicker than %
        played = cells[chosen].astype(np.intp)
        games, declarers = _GAME_OF[played], _DECLARER_OF[played]
        passed = simulate(deals[chosen], self.seating, stop, declarers)
        pays = self.house.payments
        gains = pays[played, declarers] - pays[passed["cell"], declarers]
        return [moments(gains[games == GAMES.index(game)]) for game in BID_GAMES]

    @cached_property
    def _cells(self) -> pd.DataFrame:
        cells = describe_cells(range(CELLS), self.house.tariff).reset_index(drop=True)
        return cells.astype(dict.fromkeys(("game", "trumps", "ending", "ending_by"), "category"))

    def _rows(self, deals: Integers, results: Records) -> pd.DataFrame:
        cells = results["cell"].astype(np.intp)
        columns: dict[str, Any] = {"deal": deals}
        for name, by_cell in self._cells.items():
            columns[str(name)] = by_cell.array.take(cells)
            if name == "trumps":
                columns["called"] = pd.Categorical.from_codes(results["called"], dtype=_CARDS)
                columns["tricks"] = results["tricks"].astype(np.int64)
        if self.with_hands:
            columns |= hand_columns(deals, self.house)
        if self.with_moves:
            columns["moves"] = [" ".join(written_moves(result)) for result in results]
        return pd.DataFrame(columns, copy=False)
