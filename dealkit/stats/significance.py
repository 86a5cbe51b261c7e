"""Tests of whether entries that met the same deals really differ."""

from collections.abc import Sequence
from math import inf

from dealkit.stats.intervals import Estimate

LEVEL = 0.05


def mcnemar(only_a: int, only_b: int) -> float:
    """The exact two-sided p-value, from the deals that just one of the two won."""
    if only_a == only_b:
        return 1.0
    from scipy.special import betainc  # slow to import, and only a comparison needs it

    fewer, more = sorted((only_a, only_b))
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))  # twice a binomial tail


def p_of_no_difference(difference: Estimate) -> float:
    """Student's two-sided p-value. It is below LEVEL only if the interval misses zero."""
    centre = difference._replace(value=None).middle
    if not centre or difference.half_width == inf:
        return 1.0
    freedom = difference.n - 1
    if not difference.half_width:  # every deal gave the same, so only their signs are evidence
        return mcnemar(difference.n, 0)
    from scipy.special import stdtr, stdtrit

    error = difference.half_width / stdtrit(freedom, 1 - LEVEL / 2)
    return float(2 * stdtr(freedom, -abs(centre) / error))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, corrected for how many of them there are."""
    corrected = [0.0] * len(p_values)
    highest = 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[place]))
        corrected[place] = highest
    return corrected
