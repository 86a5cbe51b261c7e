"""Solving deals in a batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dealkit.batch.job import Chunk, Summary
from dealkit.batch.store import Row
from dealkit.jit.kernel import Integers
from dealkit.system.threads import Stop
from hermann_solver.jobs.rows import Entry, RowJob
from hermann_solver.jobs.solve import RESULTS, summarise
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.position import Rules
from hermann_solver.plain.starts import Source, label, starting_position
from hermann_solver.solving.solve import Method, Verdict, most_memory, solve


@dataclass(frozen=True)
class SolveJob(RowJob):
    command = "hermann solve"

    rules: Rules
    method: Method
    with_moves: bool = False
    before_shortening: Callable[[Verdict], None] | None = None

    @property
    def name(self) -> str:
        return self.method.solver.name

    @property
    def choices(self) -> dict[str, object]:
        solver = self.method.solver
        return {
            "rules": self.rules._asdict(),
            "solver": solver.name,
            **({"weights": solver.weights} if solver.weights_file else {}),
            "budget": self.method.budget,
            "shorten": self.method.shortens,
            "seed": self.method.seed,
        }

    @property
    def uses_seed(self) -> bool:
        return False  # it may change how soon a deal is settled, but not which way

    @property
    def entries(self) -> Sequence[Entry]:
        return [self]

    @property
    def budget(self) -> int:
        return self.method.budget

    @property
    def memory(self) -> int:
        return most_memory(self.method)

    def tally(self, deals: Sequence[Sequence[Row]]) -> Integers:
        return np.array([sum(row["result"] == result for [row] in deals) for result in RESULTS])

    def summarise(self, total: Chunk) -> Summary:
        return summarise(total, self.is_picked)

    def row(self, source: Source, stop: Stop) -> Row:
        start = starting_position(source, self.rules)
        return _row(source, solve(start, self.method, stop, self.before_shortening))

    def unfinished_row(self, source: Source) -> Row:
        return _row(source, Verdict("unknown", 0, [], 0.0))


def _row(source: Source, verdict: Verdict) -> Row:
    return {
        "deal": label(source),
        "result": verdict.result,
        "positions": verdict.positions,
        "length": len(verdict.solution),
        "seconds": round(verdict.seconds, 4),
        "moves": format_line(verdict.solution),
    }
