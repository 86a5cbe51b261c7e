"""Simulating a chunk of deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from dealkit.batch import Batch, Chunk, Summary
from dealkit.kernel import Integers, Records
from dealkit.moments import Moments, moments
from dealkit.runner import Stop
from solo_sim.compiled.notation import written_moves
from solo_sim.outcomes import CELLS, SHAPE, describe_cells
from solo_sim.plain.cards import PACK
from solo_sim.plain.settlement import GAMES
from solo_sim.players.seating import House, Seating
from solo_sim.players.styles import Player
from solo_sim.simulation import deal_array, simulate
from solo_sim.summary import BID_GAMES, REPLAYED_ONE_IN, summarise

LARGEST_CHUNK = 50_000
LARGEST_CHUNK_OF_ROWS = 5_000  # these wait in memory for their turn to be written
SAMPLES_IN_A_CHUNK = 25_000
DEALS_IN_A_REFEREED_CHUNK = 200


def largest_chunk(players: Sequence[Player], house: House, with_rows: bool) -> int:
    sizes = [LARGEST_CHUNK_OF_ROWS if with_rows else LARGEST_CHUNK]
    sizes += [DEALS_IN_A_REFEREED_CHUNK for player in players if player.script]
    sizes += [max(SAMPLES_IN_A_CHUNK // house.effort, 1) for player in players if player.is_expert]
    return min(sizes)


@dataclass(frozen=True)
class SimulateJob:
    seating: Seating
    with_rows: bool = False
    with_moves: bool = False

    def batch(self, deals: Sequence[int]) -> Batch[int]:
        players, house = self.seating.players, self.seating.house
        return Batch(
            deals,
            largest_chunk(players, house, self.with_rows),
            house.settings(players, players=[player.name for player in players]),
            self.run_chunk,
            self.summarise,
            keeps_rows=self.with_rows and len(deals) == 1,
        )

    def run_chunk(self, deals: Sequence[int], stop: Stop) -> Chunk:
        """The tally counts each cell, and ends in the moments of what each bid gains."""
        results = simulate(deals, self.seating, stop)
        numbers = deal_array(deals)[: len(results)]
        counts = np.bincount(results["cell"], minlength=CELLS)
        gains = self._gains_over_passing(numbers, results["cell"], stop)
        tally = np.concatenate([counts.astype(object), np.array(gains, object).ravel()])
        return Chunk(tally, self._rows(numbers, results) if self.with_rows else None)

    def summarise(self, total: Chunk) -> Summary:
        return summarise(total, self.seating)

    def _gains_over_passing(self, deals: Integers, cells: Integers, stop: Stop) -> list[Moments]:
        """Play some of the deals again, with the declarer made to pass."""
        chosen = np.flatnonzero(deals % REPLAYED_ONE_IN == 0)
        games, declarers, *_ = np.unravel_index(cells[chosen], SHAPE)
        passed = simulate(deals[chosen], self.seating, stop, np.ascontiguousarray(declarers))
        pays, done = self.seating.house.payments, slice(len(passed))
        gains = pays[cells[chosen], declarers][done] - pays[passed["cell"], declarers[done]]
        return [moments(gains[games[done] == GAMES.index(game)]) for game in BID_GAMES]

    @cached_property
    def _cells(self) -> pd.DataFrame:
        return describe_cells(range(CELLS), self.seating.house.tariff)

    def _rows(self, deals: Integers, results: Records) -> pd.DataFrame:
        rows = self._cells.take(results["cell"])
        rows.insert(0, "deal", deals)
        called = pd.Categorical.from_codes(results["called"], pd.Index(map(str, PACK)))
        after_trumps = list(rows.columns).index("trumps") + 1
        rows.insert(after_trumps, "called", pd.Index(called))
        rows.insert(after_trumps + 1, "tricks", results["tricks"])
        if self.with_moves:
            rows["moves"] = [" ".join(written_moves(result)) for result in results]
        return rows
