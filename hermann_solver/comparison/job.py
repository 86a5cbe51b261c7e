"""Running every entry on a chunk of deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

import numpy as np
import pandas as pd

from dealkit.batch import Batch, Chunk, Summary
from hermann_solver.batch import LARGEST_CHUNK, SolveJob
from hermann_solver.comparison.summary import summarise
from hermann_solver.comparison.tally import tally_of
from hermann_solver.sources import Source


@dataclass(frozen=True)
class CompareJob:
    entries: Sequence[SolveJob]

    @property
    def names(self) -> list[str]:
        return [entry.method.solver.name for entry in self.entries]

    def batch(self, sources: Sequence[Source]) -> Batch[Source]:
        settings = self.entries[0].settings | {"solver": self.names}
        settings.pop("weights", None)
        for number, entry in enumerate(self.entries, 1):
            if "weights" in entry.settings:
                settings[f"weights_{number}"] = entry.settings["weights"]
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
        return summarise(self.names, total.tally)
