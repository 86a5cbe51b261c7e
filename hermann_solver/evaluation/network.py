"""The network, in integers, so that it gives the same answer on every machine.

    features -> units -> hidden units for the stage -> one number

For the solver that number is the position's *value*: how far good play will bring the hand-made
cost down. For the players it is the log-odds of winning.
"""

from typing import Any, NamedTuple, NewType

import numpy as np

from dealkit.jit.kernel import Integers, Record, inline, new_record
from dealkit.jit.vectors import Vector, add, add_scaled, greatest, load, store
from hermann_solver.compiled.board import STAGES
from hermann_solver.evaluation.features.families import FEATURES

Network = NewType("Network", Record)

UNIT_BITS, WEIGHT_BITS = 8, 10  # after the binary point, in the first layer and in the later ones


class Shape(NamedTuple):
    """Each network has its own. Kernels are compiled for each shape that they meet."""

    units: int
    hidden: int


def new_network(shape: Shape) -> Network:
    layers = [
        ("first", np.int16, (FEATURES, shape.units)),
        ("second", np.int16, (STAGES, shape.units, shape.hidden)),
        ("second_bias", np.int32, (STAGES, shape.hidden)),
        ("last", np.int16, (STAGES, shape.hidden)),
        ("last_bias", np.int32, (STAGES,)),
    ]
    return Network(new_record(np.dtype(layers)))


def shape_of(layers: Any) -> Shape:
    """The shape of a network, or of anything else that has its layers by name."""
    return Shape(*layers["second"].shape[1:])


def activations_dtype(shape: Shape) -> np.dtype[np.void]:
    """Room to work out a network's output."""
    units, hidden = (shape.units,), (shape.hidden,)
    return np.dtype(
        [("zeros", np.int16, units), ("units", np.int16, units), ("hidden", np.int32, hidden)]
    )


@inline
def with_features(accumulator: Vector, network: Network, features: Integers, count: int) -> Vector:
    """The accumulator with the features' rows added. The first layer can be summed in parts."""
    rows = network["first"]
    for number in range(count):
        accumulator = add(accumulator, load(rows[np.uint16(features[number])], rows))
    return accumulator


@inline
def output(network: Network, accumulator: Vector, stage: int, activations: Record) -> int:
    units, hidden = activations["units"], activations["hidden"]
    store(units, greatest(accumulator, load(activations["zeros"], units)))
    sums = load(network["second_bias"][stage], hidden)
    for unit in range(len(units)):
        sums = add_scaled(sums, load(network["second"][stage, unit], hidden), units[unit])
    store(hidden, sums)
    result: int = network["last_bias"][stage]
    for unit in range(len(hidden)):
        result += (max(hidden[unit], 0) >> WEIGHT_BITS) * network["last"][stage, unit]
    return result >> WEIGHT_BITS
