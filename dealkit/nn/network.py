"""A network in integers, so that it gives the same answer on every machine.

    features -> units -> the hidden units of one head -> one number

The sum of the features' rows is the *accumulator*. A *head* is the later layers for one kind of
position. The output has the scale of the first layer, which each network chooses for itself.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, NewType

import numpy as np

from dealkit.errors import InputError
from dealkit.jit.kernel import Integers, Record, inline, new_record
from dealkit.jit.vectors import Vector, add, add_scaled, greatest, load, store

Network = NewType("Network", Record)

WEIGHT_BITS = 10  # after the binary point, in the later layers


class Shape(NamedTuple):
    """Kernels are compiled for each shape that they meet."""

    features: int
    heads: int
    units: int
    hidden: int


def new_network(shape: Shape) -> Network:
    layers = [
        ("first", np.int16, (shape.features, shape.units)),
        ("second", np.int16, (shape.heads, shape.units, shape.hidden)),
        ("second_bias", np.int32, (shape.heads, shape.hidden)),
        ("last", np.int16, (shape.heads, shape.hidden)),
        ("last_bias", np.int32, (shape.heads,)),
    ]
    return Network(new_record(np.dtype(layers)))


def shape_of(layers: Any) -> Shape:
    """The shape of a network, or of anything else that has its layers by name."""
    return Shape(len(layers["first"]), *layers["second"].shape)


def layer_names(network: Record) -> tuple[str, ...]:
    return network.dtype.names or ()


def read_network(file: Path | BinaryIO, prefix: str = "") -> Network:
    """`prefix` begins the names of its layers, in a file that has several networks."""
    with np.load(file) as saved:
        layers = {
            name.removeprefix(prefix): saved[name] for name in saved if name.startswith(prefix)
        }
    return network_of(layers)


def network_of(layers: Mapping[str, Any]) -> Network:
    """Raises InputError unless each layer has its shape, and whole numbers that fit its type."""
    network = new_network(shape_of(layers))
    for name in layer_names(network):
        given, limits = np.asarray(layers[name]), np.iinfo(network[name].dtype)
        if given.dtype.kind not in "iu":
            raise InputError(f"layer {name} has {given.dtype} in place of whole numbers")
        if given.shape != network[name].shape or not given.size:
            raise InputError(f"layer {name} has the shape {given.shape}, which fits no network")
        if given.min() < limits.min or given.max() > limits.max:
            raise InputError(f"layer {name} has a weight outside {limits.min} to {limits.max}")
        network[name] = given
    return network


def named_layers(networks: Mapping[str, Record]) -> dict[str, Any]:
    """The layers of several networks, under names such as `judge.first`."""
    return {
        f"{owner}.{name}": network[name]
        for owner, network in networks.items()
        for name in layer_names(network)
    }


def write_network(network: Network, file: Path) -> None:
    layers: dict[str, Any] = {name: network[name] for name in layer_names(network)}
    np.savez_compressed(file, **layers)


def activations_dtype(shape: Shape) -> np.dtype[np.void]:
    """Room to work out a network's output."""
    units, hidden = (shape.units,), (shape.hidden,)
    return np.dtype(
        [
            ("zeros", np.int16, units),
            ("units", np.int16, units),
            ("sums", np.int32, units),
            ("hidden", np.int32, hidden),
        ]
    )


@inline
def with_features(accumulator: Vector, network: Network, features: Integers, count: int) -> Vector:
    """The accumulator with the features' rows added. The first layer can be summed in parts."""
    rows = network["first"]
    for number in range(count):
        accumulator = add(accumulator, load(rows[np.uint16(features[number])], rows))
    return accumulator


@inline
def output(network: Network, accumulator: Vector, head: int, activations: Record) -> int:
    units, hidden = activations["units"], activations["hidden"]
    store(units, greatest(accumulator, load(activations["zeros"], units)))
    sums = load(network["second_bias"][head], hidden)
    for unit in range(len(units)):
        sums = add_scaled(sums, load(network["second"][head, unit], hidden), units[unit])
    store(hidden, sums)
    result: int = network["last_bias"][head]
    for unit in range(len(hidden)):
        result += (max(hidden[unit], 0) >> WEIGHT_BITS) * network["last"][head, unit]
    return result >> WEIGHT_BITS


@inline
def output_with_shortcut(
    network: Network, accumulator: Vector, head: int, activations: Record
) -> int:
    """The output plus unit 0, which so holds a plain sum that the later layers only correct."""
    store(activations["units"], accumulator)
    shortcut: int = activations["units"][0]
    return shortcut + output(network, accumulator, head, activations)


@inline
def output_for_amounts(network: Network, amounts: Integers, head: int, activations: Record) -> int:
    """With the shortcut, if each feature counts by its amount, which has the scale of a weight."""
    units, sums = activations["units"], activations["sums"]
    for unit in range(len(sums)):
        sums[unit] = 0
    total = load(sums, sums)
    for number in range(len(amounts)):
        total = add_scaled(total, load(network["first"][number], units), amounts[number])
    store(sums, total)
    for unit in range(len(sums)):
        units[unit] = sums[unit] >> WEIGHT_BITS
    return output_with_shortcut(network, load(units, units), head, activations)
