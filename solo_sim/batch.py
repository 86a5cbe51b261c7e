"""Simulating a chunk of deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from threading import Event

import numpy as np
import pandas as pd

from dealkit.batch import Batch, Chunk
from dealkit.kernel import Records
from solo_sim.compiled.notation import written_moves
from solo_sim.outcomes import CELLS, describe_cells
from solo_sim.plain.cards import PACK
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import Tariff
from solo_sim.players.styles import PLAYERS
from solo_sim.simulation import simulate
from solo_sim.summary import summarise

LARGEST_CHUNK = 50_000
LARGEST_CHUNK_OF_ROWS = 5_000  # these wait in memory for their turn to be written


@dataclass(frozen=True)
class SimulateJob:
    rules: Rules
    tariff: Tariff
    players: Sequence[str]
    seed: int
    with_rows: bool = False
    with_moves: bool = False

    def run_chunk(self, deals: Sequence[int], _stop: Event) -> Chunk:
        results = simulate(deals, [PLAYERS[name] for name in self.players], self.rules, self.seed)
        tally = np.bincount(results["cell"], minlength=CELLS)
        return Chunk(tally, self._rows(deals, results) if self.with_rows else None)

    def batch(self, deals: range) -> Batch[int]:
        settings = {
            "rules": self.rules._asdict(),
            "tariff": self.tariff,
            "players": list(self.players),
            "seed": self.seed,
        }
        return Batch(
            deals,
            LARGEST_CHUNK_OF_ROWS if self.with_rows else LARGEST_CHUNK,
            settings,
            self.run_chunk,
            partial(summarise, tariff=self.tariff, players=self.players),
            keeps_rows=self.with_rows and len(deals) == 1,
        )

    @cached_property
    def _cells(self) -> pd.DataFrame:
        return describe_cells(range(CELLS), self.tariff)

    def _rows(self, deals: Sequence[int], results: Records) -> pd.DataFrame:
        rows = self._cells.take(results["cell"])
        rows.insert(0, "deal", np.arange(deals[0], deals[-1] + 1))
        called = pd.Categorical.from_codes(results["called"], pd.Index(map(str, PACK)))
        after_trumps = list(rows.columns).index("trumps") + 1
        rows.insert(after_trumps, "called", pd.Index(called))
        rows.insert(after_trumps + 1, "tricks", results["tricks"])
        if self.with_moves:
            rows["moves"] = [" ".join(written_moves(result)) for result in results]
        return rows
