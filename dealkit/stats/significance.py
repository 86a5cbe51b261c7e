"""Tests of whether entries that met the same deals really differ."""

from collections.abc import Sequence

from scipy.stats import binomtest, t

from dealkit.stats.intervals import Estimate

LEVEL = 0.05


def mcnemar(only_a: int, only_b: int) -> float:
    """The exact two-sided p-value, from the deals that just one of the two won."""
    return float(binomtest(only_a, only_a + only_b).pvalue) if only_a + only_b else 1.0


def p_of_no_difference(gap: Estimate) -> float:
    """Student's two-sided p-value, from a mean of paired differences with its interval."""
    if not gap.value or gap.high is None:
        return 1.0
    error = (gap.high - gap.value) / t.ppf(1 - LEVEL / 2, gap.n - 1)
    return float(2 * t.sf(abs(gap.value) / error, gap.n - 1)) if error else 0.0


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, corrected for how many of them there are."""
    corrected, highest = [0.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[place]))
        corrected[place] = highest
    return corrected
