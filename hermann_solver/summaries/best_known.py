"""What all the solvers together know of how many deals can be won."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from dealkit.errors import InputError
from dealkit.jit.arrays import Integers
from dealkit.stats.intervals import Estimate, Z, bracketed_rate
from dealkit.stats.paired import LOST, WON
from hermann_solver.summaries.merging import Run
from hermann_solver.summaries.saved_rows import SearchRows


class _Counts(NamedTuple):
    won: int
    unknown: int
    deals: int


def best_known_rate(runs: Sequence[Run[SearchRows]]) -> Estimate:
    """The runs have the same rules, and some have unpicked deals. A deal counts once.

    A deal is settled if any run has settled it, even as a picked one. The rate is of all the
    unpicked deals, unless those of a single run give a narrower interval, as they may beside
    a long run with a small budget.
    """
    rows = SearchRows.joined([part for run in runs for part in run])
    won = rows.deals[rows.results == WON]
    lost = rows.deals[rows.results == LOST]
    if len(disputed := lost[(lost > 0) & np.isin(lost, won)]):
        raise InputError(
            f"deal {disputed.min()} is won in one run and lost in another, under the same rules"
        )

    def counted_in(deals: Integers) -> _Counts:
        wins = int(np.isin(deals, won).sum())
        losses = int(np.isin(deals, lost).sum())
        return _Counts(wins, len(deals) - wins - losses, len(deals))

    of_each = [run.unpicked.deals for run in runs if run.unpicked]
    # With the counts NumPy sorts, which is many times quicker here than its hashing.
    every_deal, _ = np.unique(np.concatenate(of_each), return_counts=True)
    of_all = counted_in(every_deal)
    # Widths are judged at one common rate. Their own would favour the deals with fewer losses.
    share = (of_all.won + 1) / (of_all.deals - of_all.unknown + 2)

    def width(counts: _Counts) -> float:
        return counts.unknown / counts.deals + 2 * Z * sqrt(share * (1 - share) / counts.deals)

    return bracketed_rate(*min([of_all, *map(counted_in, of_each)], key=width))
