"""The network, in integers, so that it gives the same answer on every machine.

    features -> WIDTH units -> HIDDEN units for the stage -> one number

For the solver that number is the position's *value*: how far good play will bring the hand-made
cost down. For the players it is the log-odds of winning.
"""

import numpy as np

from dealkit.jit.kernel import Integers, Record, inline
from dealkit.jit.vectors import Vector, add, add_scaled, greatest, load, store
from hermann_solver.compiled.board import STAGES
from hermann_solver.evaluation.features.families import FEATURES

Network = Record

WIDTH, HIDDEN = 32, 16
UNIT_BITS, WEIGHT_BITS = 8, 10  # after the binary point, in the first layer and in the later ones

NETWORK = np.dtype(
    [
        ("first", np.int16, (FEATURES, WIDTH)),
        ("second", np.int16, (STAGES, WIDTH, HIDDEN)),
        ("second_bias", np.int32, (STAGES, HIDDEN)),
        ("last", np.int16, (STAGES, HIDDEN)),
        ("last_bias", np.int32, STAGES),
    ]
)

LAYERS = np.dtype(
    [("zeros", np.int16, WIDTH), ("units", np.int16, WIDTH), ("hidden", np.int32, HIDDEN)]
)


@inline
def with_features(total: Vector, network: Network, features: Integers, count: int) -> Vector:
    """The first layer is a sum of rows, so it can be added up in parts."""
    for number in range(count):
        total = add(total, load(network["first"][np.uint16(features[number])], WIDTH))
    return total


@inline
def output(network: Network, total: Vector, stage: int, layers: Record) -> int:
    store(layers["units"], greatest(total, load(layers["zeros"], WIDTH)))
    hidden = load(network["second_bias"][stage], HIDDEN)
    for unit in range(WIDTH):
        weights = load(network["second"][stage, unit], HIDDEN)
        hidden = add_scaled(hidden, weights, layers["units"][unit])
    store(layers["hidden"], hidden)
    result: int = network["last_bias"][stage]
    for unit in range(HIDDEN):
        result += (max(layers["hidden"][unit], 0) >> WEIGHT_BITS) * network["last"][stage, unit]
    return result >> WEIGHT_BITS
