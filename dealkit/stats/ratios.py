"""The ratio of two entries' efforts on the same deals, as a geometric mean."""

from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.stats.intervals import Estimate, mean
from dealkit.stats.moments import moments
from dealkit.stats.significance import p_of_no_difference
from dealkit.stats.verdicts import Measure, Pair, exponential

_UNITS = 10**8  # in a logarithm of 1. Whole numbers add up alike in any order.
_DOUBT = round(log(4) * _UNITS)


class PairedEfforts(NamedTuple):
    """The `moments` of the logarithm of A over B. They add up over chunks."""

    total: int
    total_of_squares: int
    n: int
    unmeasured: int  # deals on which an effort is 0, as it is by a coarse clock

    @classmethod
    def of(cls, a: NDArray[Any], b: NDArray[Any]) -> "PairedEfforts":
        is_measured = (a > 0) & (b > 0)
        logarithms = np.log(a[is_measured]) - np.log(b[is_measured])
        sums = moments(np.rint(logarithms * _UNITS).astype(np.int64))
        return cls(*sums, unmeasured=len(a) - sums.n)

    def ratio(self) -> Estimate:
        return exponential(self._logarithm())

    def tested(self, a: str, b: str, measure: Measure) -> Pair:
        """The one with less effort leads."""
        saving = self._logarithm().scaled(-1)
        return Pair(a, b, saving, p_of_no_difference(saving), measure)

    def _logarithm(self) -> Estimate:
        """Two entries may differ on a rare deal only, which a sample can miss.

        So the spread is as if two more deals had lain a factor of 4 to either side.
        """
        if self.unmeasured:  # to leave them out would be to pick deals by their effort
            return Estimate(None, None, None, self.n + self.unmeasured)
        squares = self.total_of_squares + 2 * _DOUBT**2
        return mean(self.total, squares, self.n).scaled(1 / _UNITS)
