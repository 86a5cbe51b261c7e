"""Solving a chunk of deals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any

import numpy as np
import pandas as pd

from dealkit.batch import Batch, Chunk
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.position import Rules
from hermann_solver.solvers import Method, Verdict, solve
from hermann_solver.sources import Source, label, starting_position
from hermann_solver.summary import RESULTS, summarise

LARGEST_CHUNK = 16

Row = dict[str, Any]


@dataclass(frozen=True)
class SolveJob:
    rules: Rules
    method: Method
    with_moves: bool = False
    before_shortening: Callable[[Verdict], None] | None = None

    @property
    def name(self) -> str:
        return self.method.solver.name

    @property
    def settings(self) -> dict[str, object]:
        solver = self.method.solver
        return {
            "rules": self.rules._asdict(),
            "solver": solver.name,
            **({"weights": solver.weights} if solver.weights_file else {}),
            "budget": self.method.budget,
            "shorten": self.method.shortens,
            "seed": self.method.seed,
        }

    def batch(self, sources: Sequence[Source], listed: bool = False) -> Batch[Source]:
        """A `listed` batch shows each deal's verdict."""
        return Batch(sources, LARGEST_CHUNK, self.settings, self.run_chunk, summarise, listed)

    def run_chunk(self, sources: Sequence[Source], stop: Event) -> Chunk:
        rows = [self.row(source, stop) for source in sources]
        tally = [sum(row["result"] == result for row in rows) for result in RESULTS]
        return Chunk(np.array(tally), pd.DataFrame(rows))

    def row(self, source: Source, stop: Event) -> Row:
        start = starting_position(source, self.rules)
        verdict = solve(start, self.method, stop, self.before_shortening)
        return {
            "deal": label(source),
            "result": verdict.result,
            "positions": verdict.positions,
            "length": len(verdict.solution),
            "seconds": round(verdict.seconds, 4),
            **({"moves": format_line(verdict.solution)} if self.with_moves else {}),
        }
