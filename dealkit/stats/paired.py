"""The wins of two entries, A and B, on the same deals."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.stats.intervals import NO_CONTROL, Control, Estimate, Z
from dealkit.stats.significance import mcnemar, p_of_no_difference
from dealkit.stats.verdicts import Measure, Pair

RESULTS = ("won", "lost", "unknown")
WON, LOST, UNKNOWN = range(len(RESULTS))


def cross_table(results_of_a: Integers, results_of_b: Integers) -> Integers:
    """The number of deals, by A's result and by B's."""
    cells = np.asarray(results_of_a, np.intp) * len(RESULTS) + np.asarray(results_of_b, np.intp)
    return np.bincount(cells, minlength=len(RESULTS) ** 2).reshape(len(RESULTS), -1)


class PairedWins(NamedTuple):
    deals: int
    only_a: int
    only_b: int
    both: int = 0
    perhaps_only_a: int = 0  # a result is unknown, and could make the deal one of `only_a`
    perhaps_only_b: int = 0

    @classmethod
    def of(cls, table: Integers) -> "PairedWins":
        """From a `cross_table`."""
        return cls(
            deals=int(table.sum()),
            only_a=int(table[WON, LOST]),
            only_b=int(table[LOST, WON]),
            both=int(table[WON, WON]),
            perhaps_only_a=int(table[WON, UNKNOWN] + table[UNKNOWN, [LOST, UNKNOWN]].sum()),
            perhaps_only_b=int(table[UNKNOWN, WON] + table[[LOST, UNKNOWN], UNKNOWN].sum()),
        )

    def difference(self, control: Control = NO_CONTROL) -> Estimate:
        """A's rate less B's, with Bonett and Price's interval.

        Unknown results count for B at the lower end, and for A at the upper end.
        """
        if not self.deals:
            return Estimate(None, None, None, 0)
        worst = self._interval(self.only_a, self.only_b + self.perhaps_only_b, control)
        best = self._interval(self.only_a + self.perhaps_only_a, self.only_b, control)
        value = None if self.perhaps_only_a or self.perhaps_only_b else worst.value
        return Estimate(value, worst.low, best.high, self.deals).within(-1, 1)

    def p(self, control: Control = NO_CONTROL) -> float:
        """The p-value of no difference, with unknown results counted against whoever leads."""
        if control != NO_CONTROL:
            return p_of_no_difference(self.difference(control))
        if self.only_a > self.only_b + self.perhaps_only_b:
            return mcnemar(self.only_a, self.only_b + self.perhaps_only_b)
        if self.only_b > self.only_a + self.perhaps_only_a:
            return mcnemar(self.only_a + self.perhaps_only_a, self.only_b)
        return 1.0

    def tested(self, a: str, b: str, measure: Measure, control: Control = NO_CONTROL) -> Pair:
        return Pair(a, b, self.difference(control), self.p(control), measure)

    def _interval(self, only_a: int, only_b: int, control: Control) -> Estimate:
        lead = only_a - only_b - control.excess
        cases = self.deals + 2  # each entry is given one more win of its own
        squared_deviations = only_a + only_b - (only_a - only_b) ** 2 / cases
        margin = Z * sqrt(control.unexplained * squared_deviations + 2)
        low, high = (lead - margin) / cases, (lead + margin) / cases
        return Estimate(lead / self.deals, low, high, self.deals)
