"""Solving a chunk of deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

import numpy as np
import pandas as pd

from dealkit.batch import Batch, Chunk
from dealkit.export import as_text
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.position import Rules
from hermann_solver.solvers import Verdict, solve
from hermann_solver.sources import Source, starting_position
from hermann_solver.summary import RESULTS, summarise

LARGEST_CHUNK = 16


@dataclass(frozen=True)
class SolveJob:
    rules: Rules
    solver: str
    budget: int
    with_moves: bool = False

    def run_chunk(self, sources: Sequence[Source], stop: Event) -> Chunk:
        rows = [
            self._row(
                source, solve(starting_position(source, self.rules), self.solver, self.budget, stop)
            )
            for source in sources
        ]
        tally = [sum(row["result"] == result for row in rows) for result in RESULTS]
        return Chunk(np.array(tally), pd.DataFrame(rows))

    def batch(self, sources: Sequence[Source], seed: int, listed: bool) -> Batch[Source]:
        """A `listed` batch shows each deal's verdict."""
        settings = {
            "rules": self.rules._asdict(),
            "solver": self.solver,
            "budget": self.budget,
            "seed": seed,
        }
        return Batch(sources, LARGEST_CHUNK, settings, self.run_chunk, summarise, listed)

    def _row(self, source: Source, verdict: Verdict) -> dict[str, object]:
        row: dict[str, object] = {
            "deal": source if isinstance(source, int) else as_text(str(source.path)),
            "result": verdict.result,
            "positions": verdict.positions,
            "length": len(verdict.solution),
            "seconds": round(verdict.seconds, 4),
        }
        if self.with_moves:
            row["moves"] = format_line(verdict.solution)
        return row
