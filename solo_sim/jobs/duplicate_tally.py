"""The sums of a comparison, which its job and a report both make."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.stats.moments import moments


def duplicate_tally(totals: Sequence[Integers]) -> Integers:
    """The moments of each entry's pay over its four seats of a deal, then of each pair's gap."""
    gaps = [a - b for a, b in combinations(totals, 2)]
    return np.array([moments(cents) for cents in [*totals, *gaps]], object)
