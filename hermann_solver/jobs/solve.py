"""The batch `solve`, and its summary."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dealkit.batch.job import Chunk, Summary, tidy_table
from dealkit.jit.kernel import Integers
from dealkit.stats.formatting import counted, format_interval, format_table
from dealkit.stats.intervals import Estimate, bracketed_rate, exact, withheld
from hermann_solver.jobs.rows import DealRows, RowJob, wrapped_moves

RESULTS = ("won", "lost", "unknown")


class SolveJob(RowJob):
    command = "hermann solve"

    def tally(self, deals: Sequence[DealRows]) -> Integers:
        return np.array([sum(row["result"] == result for [row] in deals) for result in RESULTS])

    def summarise(self, total: Chunk) -> Summary:
        return _summary(total, self.is_picked)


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
