"""Running every entry on a chunk of deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event
from typing import Protocol

import numpy as np
import pandas as pd

from dealkit.batch import Batch, Chunk, Summary
from hermann_solver.batch import LARGEST_CHUNK, Row
from hermann_solver.comparison.summary import summarise
from hermann_solver.comparison.tally import tally_of
from hermann_solver.sources import Source


class Entry(Protocol):
    """The job of a solver or of a player."""

    @property
    def name(self) -> str: ...

    @property
    def settings(self) -> dict[str, object]: ...

    def row(self, source: Source, stop: Event) -> Row: ...


@dataclass(frozen=True)
class CompareJob:
    entries: Sequence[Entry]
    of_players: bool

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.entries]

    def batch(self, sources: Sequence[Source]) -> Batch[Source]:
        settings: dict[str, object] = {}
        for number, entry in enumerate(self.entries, 1):
            for key, value in entry.settings.items():
                settings[f"{key}_{number}" if key in ("weights", "contents") else key] = value
        settings["player" if self.of_players else "solver"] = self.names
        return Batch(sources, LARGEST_CHUNK, settings, self.run_chunk, self.summarise, False)

    def run_chunk(self, sources: Sequence[Source], stop: Event) -> Chunk:
        tallies, named_rows = [], []
        for source in sources:
            rows = [entry.row(source, stop) for entry in self.entries]
            tallies.append([[tally_of(row, rival) for rival in rows] for row in rows])
            for name, row in zip(self.names, rows, strict=True):
                named_rows.append({"deal": row["deal"], "name": name, **row})
        # Python's own integers, since the squares would overflow.
        return Chunk(np.array(tallies, object).sum(axis=0), pd.DataFrame(named_rows))

    def summarise(self, total: Chunk) -> Summary:
        return summarise(self.names, total.tally, self.of_players)
