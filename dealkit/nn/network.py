"""A network in integers, so that it gives the same answer on every machine.

    features -> units -> the hidden units of one layer stack -> one number

The first layer has a row for each feature, and the sum of a position's rows is the *accumulator*.
A *layer stack* is a set of the later layers. There is one for each kind of position, as in
Stockfish. The output has the scale of the first layer, which each network chooses for itself.
"""

import zlib
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple, NewType
from zipfile import BadZipFile

import numpy as np

from dealkit.errors import InputError, located
from dealkit.jit import vectors
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record, inline, new_record
from dealkit.jit.vectors import Vector, load, zeros

Network = NewType("Network", Record)

WEIGHT_BITS = 10  # after the binary point, in the later layers


class Shape(NamedTuple):
    """Kernels are compiled for each shape that they meet."""

    features: int
    stacks: int
    units: int
    hidden: int


def new_network(shape: Shape) -> Network:
    layers = [
        ("first", np.int16, (shape.features, shape.units)),
        ("second", np.int16, (shape.stacks, shape.units, shape.hidden)),
        ("second_bias", np.int32, (shape.stacks, shape.hidden)),
        ("last", np.int16, (shape.stacks, shape.hidden)),
        ("last_bias", np.int32, (shape.stacks,)),
    ]
    return Network(new_record(np.dtype(layers)))


def shape_of(layers: Any) -> Shape:
    """The shape of a network, or of anything else that has its layers by name."""
    return Shape(len(layers["first"]), *layers["second"].shape)


def layer_names(network: Record) -> tuple[str, ...]:
    return network.dtype.names or ()


def network_of(layers: Mapping[str, Any]) -> Network:
    """Raises InputError unless each layer has its shape, and whole numbers that fit its type."""
    network = new_network(shape_of(layers))
    for name in layer_names(network):
        given = np.asarray(layers[name])
        limits = np.iinfo(network[name].dtype)
        if given.dtype.kind not in "iu":
            raise InputError(f"layer {name} has {given.dtype} in place of whole numbers")
        if given.shape != network[name].shape or not given.size:
            raise InputError(f"layer {name} has the shape {given.shape}, which fits no network")
        if given.min() < limits.min or given.max() > limits.max:
            raise InputError(f"layer {name} has a weight outside {limits.min} to {limits.max}")
        network[name] = given
    return network


# In a file, the layers of a network have its name as a prefix, as in `judge.first`. A file with
# just one network needs none.


def encode_networks(networks: Mapping[str, Network]) -> bytes:
    layers: dict[str, Any] = {
        prefix + name: network[name]
        for prefix, network in networks.items()
        for name in layer_names(network)
    }
    contents = BytesIO()
    np.savez_compressed(contents, **layers)
    return contents.getvalue()


def decode_network(contents: bytes, prefix: str = "") -> Network:
    with np.load(BytesIO(contents)) as saved:
        names = (name for name in saved if name.startswith(prefix))
        return network_of({name.removeprefix(prefix): saved[name] for name in names})


def read_checked(file: Path, wanted: Mapping[str, Sequence[tuple[int, int]]]) -> bytes:
    """The contents of a user's file.

    `wanted` has, by each network's prefix, the numbers of features and stacks that it may have.
    """
    with located(file):
        try:
            contents = file.read_bytes()
            shapes = {name: shape_of(decode_network(contents, name))[:2] for name in wanted}
        except OSError as error:
            raise InputError(error.strerror or error) from error
        except (BadZipFile, EOFError, LookupError, TypeError, ValueError, zlib.error) as error:
            raise InputError("this is no .npz file of such networks, or a damaged one") from error
        if any(shapes[name] not in wanted[name] for name in wanted):
            raise InputError("these networks were not trained for this version's features")
    return contents


@inline
def with_features(accumulator: Vector, network: Network, features: Integers, count: int) -> Vector:
    """The accumulator with the features' rows added. The first layer can be summed in parts."""
    rows = network["first"]
    for number in range(count):
        accumulator = vectors.add(accumulator, load(rows[np.uint16(features[number])], rows))
    return accumulator


@inline
def dense_accumulator(network: Network, inputs: Vector) -> Vector:
    """For dense features: each row counts times its input, which has the scale of a weight."""
    sums = vectors.add_product(vectors.widened(zeros(network["first"])), inputs, network["first"])
    return vectors.narrowed(vectors.shifted(sums, WEIGHT_BITS))


@inline
def output(network: Network, accumulator: Vector, stack: int) -> int:
    """With a skip connection: unit 0 is added to the output, and the later layers correct it."""
    units = vectors.greatest(accumulator, zeros(network["first"]))
    biases = load(network["second_bias"][stack], network["last"])
    sums = vectors.add_product(biases, units, network["second"][stack])
    hidden = vectors.shifted(vectors.greatest(sums, zeros(network["second_bias"])), WEIGHT_BITS)
    total = vectors.dot(hidden, load(network["last"][stack], network["last"]))
    return vectors.first_lane(accumulator) + (
        int(network["last_bias"][stack] + total) >> WEIGHT_BITS
    )
