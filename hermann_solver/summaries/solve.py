"""What a solver has found."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dealkit.batch.summary import FigureTable, Headline, Total
from dealkit.stats.intervals import Estimate, bracketed_rate, exact, withheld
from dealkit.stats.paired import RESULTS
from hermann_solver.jobs.tallies import SolversTally


class Solving(NamedTuple):
    counts: dict[str, int]  # by result
    winnable: Estimate
    out_of_budget: int
    first_out_of_budget: Sequence[object]
    is_picked: bool
    listed_rows: Sequence[Mapping[str, Any]] | None

    @property
    def deals(self) -> int:
        return sum(self.counts.values())

    def table(self) -> FigureTable:
        figures = {name: exact(count, self.deals) for name, count in self.counts.items()}
        return FigureTable([], [((), figures | {"winnable": self.winnable})])

    def as_json(self) -> dict[str, object]:
        result: dict[str, object] = {"deals": self.deals, **self.counts}
        result["winnable"] = {"low": self.winnable.low, "high": self.winnable.high}
        if self.listed_rows:
            result["results"] = self.listed_rows
        return result

    def headline(self) -> Headline:
        return Headline([self.winnable], unknown_share=self.counts["unknown"] / max(self.deals, 1))


def summarise(total: Total[SolversTally], is_picked: bool) -> Solving:
    counts = dict(zip(RESULTS, total.tally.contest.results[0, 0].diagonal().tolist(), strict=True))
    out_of_budget = counts["unknown"]
    counts["unknown"] += total.unfinished
    winnable = bracketed_rate(counts["won"], counts["unknown"], total.begun)
    return Solving(
        counts=counts,
        winnable=withheld(winnable) if is_picked else winnable,
        out_of_budget=out_of_budget,
        first_out_of_budget=total.tally.unknown_deals,
        is_picked=is_picked,
        listed_rows=total.listed_rows,
    )
