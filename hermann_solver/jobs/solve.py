"""A solver as an entry, and its columns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from dealkit.batch.job import Needs
from dealkit.batch.rows import Arrays, Columns, as_arrays
from dealkit.batch.settings import Settings
from dealkit.batch.store import LARGEST_BLOCK, StoredRow
from dealkit.system.threads import Stop
from hermann_solver.jobs.columns import SECONDS_DIGITS, SOLVER_COLUMNS
from hermann_solver.jobs.entry import CHUNKS_AHEAD, LARGEST_CHUNK, LARGEST_PILOT, Entry
from hermann_solver.plain.position import Rules
from hermann_solver.plain.starts import Start
from hermann_solver.solving import workspace
from hermann_solver.solving.solve import (
    EasyWins,
    Method,
    NumberedDeal,
    SearchResult,
    solve,
    solve_in_a_row,
)


@dataclass(frozen=True)
class SolverEntry(Entry):
    command = "hermann solve"

    rules: Rules
    method: Method
    before_shortening: Callable[[SearchResult], None] | None = None

    def columns(self) -> Columns:
        return SOLVER_COLUMNS

    def choices(self) -> Settings:
        solver = self.method.solver
        choices: dict[str, object] = {"rules": self.rules._asdict(), "solver": solver.name}
        if solver.own_weights:
            choices["weights"] = solver.own_weights
        choices["budget"] = self.method.budget
        choices["shorten"] = self.method.shortens
        choices["seed"] = self.method.seed
        return choices

    def stored_choices(self) -> Settings:
        return {name: value for name, value in self.choices().items() if name != "budget"}

    def needs(self) -> Needs:
        solver = self.method.solver
        is_quick = solver.kind == "portfolio" and not self.method.shortens
        return Needs(
            largest_chunk=LARGEST_BLOCK if is_quick else LARGEST_CHUNK,
            chunks_ahead=CHUNKS_AHEAD,
            largest_pilot=LARGEST_PILOT,
            memory=workspace.BYTES,
            files=solver.files,
            engine=__name__,
        )

    def row(self, start: Start, stop: Stop) -> Arrays:
        position = NumberedDeal(start, self.rules) if isinstance(start, int) else start.position
        return _row_of(solve(position, self.method, stop, self.before_shortening))

    def rows_in_bulk(self, deals: range, stop: Stop) -> Iterator[Arrays]:
        """One at a time, easy deals would leave the threads waiting for Python."""
        if self.method.shortens:
            yield from super().rows_in_bulk(deals, stop)
            return
        for found in solve_in_a_row(deals, self.rules, self.method, stop):
            yield _rows_of(found) if isinstance(found, EasyWins) else _row_of(found[1])

    def stored_budget(self) -> int:
        return self.method.budget

    def can_reuse(self, stored: StoredRow) -> bool:
        """A deal that was settled in n positions is settled alike under a budget of n or more."""
        if stored.row["result"] == "unknown":
            return stored.budget == self.method.budget
        return bool(stored.row["positions"] <= self.method.budget)


def _row_of(found: SearchResult) -> Arrays:
    cells = {
        "result": found.result,
        "positions": found.positions,
        "length": found.length,
        "seconds": round(found.seconds, SECONDS_DIGITS),
        "moves": found.moves,
    }
    return as_arrays(SOLVER_COLUMNS, cells)


def _rows_of(wins: EasyWins) -> Arrays:
    cells = {
        "result": np.full(len(wins.deals), "won", object),
        "positions": wins.positions,
        "length": wins.lengths,
        "seconds": wins.seconds.round(SECONDS_DIGITS),
    }
    return as_arrays(SOLVER_COLUMNS, cells)
