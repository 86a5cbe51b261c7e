"""Tests of whether entries that met the same deals really differ."""

from collections.abc import Sequence

from scipy.stats import binomtest


def mcnemar(only_a: int, only_b: int) -> float:
    """The exact two-sided p-value, from the deals that just one of the two won."""
    return float(binomtest(only_a, only_a + only_b).pvalue) if only_a + only_b else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, corrected for how many of them there are."""
    corrected, highest = [0.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[place]))
        corrected[place] = highest
    return corrected
