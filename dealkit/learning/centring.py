"""Keeping a network's units alive.

A sample has dozens of features, and Adam moves each by about the same amount. Together they would
soon push most units below zero for good. So each unit's mean is held at zero, and the part of the
gradient that would only move that mean is left out.
"""

import numpy as np

from dealkit.jit.kernel import Integers, Record, inline, new_record
from dealkit.learning.model import SHORTCUT
from dealkit.learning.optimiser import Optimiser
from dealkit.nn.features import Family
from dealkit.nn.network import Shape

PULL = 0.3  # the share of a unit's mean that a step takes away


def new_sums(shape: Shape) -> Record:
    """Over the samples of a batch."""
    by_unit = [(name, np.float32, shape.units) for name in ("units", "slopes")]
    by_feature = ("features", np.float32, shape.features)
    return new_record(np.dtype([("samples", np.int64), by_feature, *by_unit]))


@inline
def add_to_sums(sums: Record, work: Record, features: Integers) -> None:
    """After `add_slopes`."""
    sums["samples"] += 1
    for feature in features:
        sums["features"][feature] += 1
    for unit in range(len(sums["units"])):
        sums["units"][unit] += work["units"][unit]
        sums["slopes"][unit] += work["unit_slopes"][unit]


def centre(optimiser: Optimiser, sums: Record, always_on: Family) -> None:
    """Before the optimiser's step. Every sample must have one feature of that family."""
    sums["units"][SHORTCUT] = sums["slopes"][SHORTCUT] = 0
    samples = max(int(sums["samples"]), 1)
    optimiser.gradient["first"] -= np.outer(sums["features"], sums["slopes"] / samples)
    optimiser.shift(always_on, -PULL * sums["units"] / samples)
