"""The batch `solve`, and its summary."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from dealkit.batch.job import Chunk, Summary, tidy_table
from dealkit.batch.store import LARGEST_BLOCK, Row, StoredBlock, StoredRow
from dealkit.jit.kernel import Integers
from dealkit.prose import counted
from dealkit.stats.formatting import format_interval, format_table
from dealkit.stats.intervals import Estimate, bracketed_rate, exact, withheld
from dealkit.system.threads import Stop
from hermann_solver.jobs.rows import DealRows, Entry, Piece, RowJob, RowTask, wrapped_moves
from hermann_solver.plain.position import Rules
from hermann_solver.plain.starts import Start, label
from hermann_solver.solving import workspace
from hermann_solver.solving.solve import (
    EasyWins,
    Method,
    NumberedDeal,
    SearchResult,
    solve,
    solve_in_a_row,
)

SECONDS_DIGITS = 5


@dataclass(frozen=True)
class SolverEntry(Entry):
    command = "hermann solve"

    rules: Rules
    method: Method
    before_shortening: Callable[[SearchResult], None] | None = None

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
        return LARGEST_BLOCK if is_quick else super().largest_chunk

    def row(self, start: Start, stop: Stop) -> Row:
        position = NumberedDeal(start, self.rules) if isinstance(start, int) else start.position
        return _row(start, solve(position, self.method, stop, self.before_shortening))

    def unfinished_row(self, start: Start) -> Row:
        return _row(start, SearchResult("unknown", 0))

    def can_reuse(self, stored: StoredRow) -> bool:
        """A deal that was settled in n positions is settled alike under a budget of n or more."""
        if stored.row["result"] == "unknown":
            return stored.budget == self.budget
        return bool(stored.row["positions"] <= self.budget)


def _row(start: Start, verdict: SearchResult) -> Row:
    return {
        "deal": label(start),
        "result": verdict.result,
        "positions": verdict.positions,
        "length": verdict.length,
        "seconds": round(verdict.seconds, SECONDS_DIGITS),
        "moves": verdict.moves,
    }


RESULTS = ("won", "lost", "unknown")


class SolveJob(RowJob):
    command = "hermann solve"

    def tally(self, deals: Sequence[DealRows]) -> Integers:
        return np.array([sum(row["result"] == result for [row] in deals) for result in RESULTS])

    def pieces(self, task: RowTask, stop: Stop) -> Iterator[Piece]:
        """Easy deals are handled in bulk where they can be, or Python would hold up the threads."""
        [entry], [run], deals = self.entries, task.runs, task.starts
        assert isinstance(entry, SolverEntry)
        if (
            not isinstance(deals, range)
            or any(task.stored)
            or self.with_moves
            or entry.method.shortens
        ):
            yield from super().pieces(task, stop)
            return
        for found in solve_in_a_row(deals, entry.rules, entry.method, stop):
            if isinstance(found, EasyWins):
                yield _piece_of_wins(found, run, entry.budget)
            else:
                yield self.piece_of(task, found[0], [_row(*found)])

    def summarise(self, total: Chunk) -> Summary:
        return _summary(total, self.is_picked)


def _piece_of_wins(wins: EasyWins, run: int, budget: int) -> Piece:
    count = len(wins.deals)
    columns = {
        "result": ["won"] * count,
        "positions": wins.positions.tolist(),
        "length": wins.lengths.tolist(),
        "seconds": wins.seconds.round(SECONDS_DIGITS).tolist(),
    }
    block = StoredBlock(run, wins.deals[0], wins.deals[-1], budget, columns)
    return Piece(count, np.array([count, 0, 0]), {"deal": [*wins.deals], **columns}, [block])


def _summary(total: Chunk, is_picked: bool) -> Summary:
    counts = dict(zip(RESULTS, map(int, total.tally), strict=True))
    counts["unknown"] += total.unfinished
    deals = sum(counts.values())
    winnable = bracketed_rate(counts["won"], counts["unknown"], deals)
    winnable = withheld(winnable) if is_picked else winnable

    json: dict[str, object] = {"deals": deals, **counts}
    json["winnable"] = {"low": winnable.low, "high": winnable.high}
    statistics = {name: exact(count, deals) for name, count in counts.items()}
    statistics["winnable"] = winnable
    tidy = tidy_table([], ((name, *estimate) for name, estimate in statistics.items()))

    paragraphs = []
    if total.rows is not None:
        json["results"] = total.rows.to_dict("records")
        paragraphs += [_listing(total.rows), *wrapped_moves(total.rows)]
    if deals > 1 or total.rows is None:
        rows = ((name, f"{count:,}") for name, count in counts.items())
        paragraphs += [
            f"Hermann, {counted(deals, 'deal')}",
            format_table(["Result", "Deals"], rows),
        ]
        if not is_picked:
            paragraphs.append(_rate_in_words(winnable))
    return Summary(
        "\n\n".join(paragraphs), json, tidy, [winnable], counts["unknown"] / max(deals, 1)
    )


def _listing(rows: pd.DataFrame) -> str:
    return format_table(
        ["Deal", "Result", "Positions", "Moves", "Seconds"],
        (
            (row.deal, row.result, f"{row.positions:,}", row.length or "", f"{row.seconds:.3f}")
            for row in rows.itertuples()
        ),
    )


def _rate_in_words(winnable: Estimate) -> str:
    return (
        f"With every card known, {format_interval(winnable, 100, unit='%')} of deals can be won.\n"
        "This 95% Wilson interval counts unknown deals as lost at its lower end, and as\n"
        "won at its upper end. A player who cannot see the hidden cards wins less often."
    )
