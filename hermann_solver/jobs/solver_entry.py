"""A solver in a batch."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dealkit.batch.store import Row, StoredRow
from dealkit.system.threads import Stop
from hermann_solver.jobs.entry import Entry
from hermann_solver.plain.position import Rules
from hermann_solver.plain.starts import Start, label
from hermann_solver.solving import workspace
from hermann_solver.solving.solve import Method, NumberedDeal, Verdict, solve


@dataclass(frozen=True)
class SolverEntry(Entry):
    command = "hermann solve"

    rules: Rules
    method: Method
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
    def unkeyed(self) -> set[str]:
        return {"budget"}

    @property
    def files(self) -> list[Path]:
        return list(filter(None, [self.method.solver.weights_file]))

    @property
    def uses_seed(self) -> bool:
        return False  # it may change whether a budget settles a deal, but never which way

    @property
    def budget(self) -> int:
        return self.method.budget

    @property
    def memory(self) -> int:
        return workspace.BYTES

    @property
    def largest_chunk(self) -> int:
        is_quick = self.method.solver.kind == "portfolio" and not self.method.shortens
        return super().largest_chunk * (4 if is_quick else 1)

    def row(self, start: Start, stop: Stop) -> Row:
        position = NumberedDeal(start, self.rules) if isinstance(start, int) else start.position
        return _row(start, solve(position, self.method, stop, self.before_shortening))

    def unfinished_row(self, start: Start) -> Row:
        return _row(start, Verdict("unknown", 0))

    def can_reuse(self, stored: StoredRow) -> bool:
        """A deal that was settled in n positions is settled alike under a budget of n or more."""
        if stored.row["result"] == "unknown":
            return stored.budget == self.budget
        return bool(stored.row["positions"] <= self.budget)


def _row(start: Start, verdict: Verdict) -> Row:
    return {
        "deal": label(start),
        "result": verdict.result,
        "positions": verdict.positions,
        "length": verdict.length,
        "seconds": round(verdict.seconds, 4),
        "moves": verdict.moves,
    }
