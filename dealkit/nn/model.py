"""A network in floating point, as JAX trains it, and its quantising.

In training, a row of weights is a sum of terms, which is called *factorising*. The row for "a Nine
at depth 2" is a term for any Nine, plus a term for depth 2, plus a term of its own. So what one
feature learns helps its relatives, and a rare one is not left to chance. Layer stacks share terms
in the same way.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.lax import stop_gradient

from dealkit.nn.features import FeatureGroup
from dealkit.nn.network import WEIGHT_BITS, Network, Shape, layer_names, network_of, new_network

Layers = dict[str, Any]  # arrays, by the names of a network's layers
Terms = dict[str, Any]  # `own` and `shared` are Layers, and `centre` is added to every accumulator

HIDDEN = 16
SKIP = 0  # the unit of a skip connection
LEAK = 0.01  # of the gradient through a silent hidden unit, which lets it come back
_BLOCK = 32  # examples of one layer stack that are multiplied together


class Architecture(NamedTuple):
    features: Sequence[FeatureGroup]
    stacks: FeatureGroup
    unit_bits: int  # after the binary point of the first layer, once it is quantised
    always_on: FeatureGroup | None  # each example has one of these. Dense features have none.
    pace: float = 1  # of its learning, beside the other networks of a training

    def zero_layers(self, units: int) -> Layers:
        features = sum(group.size for group in self.features)
        network = new_network(Shape(features, self.stacks.size, units, HIDDEN))
        return {name: np.zeros(network[name].shape, np.float32) for name in layer_names(network)}

    def random_layers(self, rng: np.random.Generator, units: int) -> Layers:
        """Every stack starts alike. Noise in a feature's own row would stay on if it is rare."""
        layers = self.zero_layers(units)
        for group, axis, _ in self._shared_axes("first"):
            shape = [size if at == axis else 1 for at, size in enumerate(group.shape)]
            rows_of(layers["first"], group)[:] += rng.normal(0, 0.01, (*shape, units))
        layers["second"][:] = rng.normal(0, units**-0.5, (units, HIDDEN))
        layers["second_bias"][:] = 0.2
        layers["last"][:] = np.resize([0.5, -0.5], HIDDEN) * HIDDEN**-0.5
        layers["first"][:, SKIP] = layers["second"][:, SKIP] = 0
        return layers

    def factorised(self, layers: Layers) -> Terms:
        """What the rows have in common goes into the shared terms."""
        own = {name: layer.copy() for name, layer in layers.items()}
        shared = {}
        for name, layer in own.items():
            terms = []
            for group, axis, _ in self._shared_axes(name):
                rows = rows_of(layer, group)
                term = rows.mean(tuple({*range(len(group.shape))} - {axis}), keepdims=True)
                rows -= term
                terms.append(term.reshape(-1, *layer.shape[1:]))
            shared[name] = np.concatenate([layer[:0], *terms])
        return {"own": own, "shared": shared, "centre": np.zeros_like(own["first"][0])}

    def layers(self, terms: Terms) -> Layers:
        """The sums of the terms."""
        layers = {}
        for name, own in terms["own"].items():
            groups = self._groups(name)  # splitting has a far cheaper gradient than slicing
            parts = jnp.split(own, [group.first for group in groups[1:]])
            sums = {
                g: p.reshape(*g.shape, *p.shape[1:]) for g, p in zip(groups, parts, strict=True)
            }
            axes = list(self._shared_axes(name))
            shared = jnp.split(terms["shared"][name], [first for _, _, first in axes[1:]])
            for (group, axis, _), term in zip(axes, shared, strict=False):
                shape = [size if at == axis else 1 for at, size in enumerate(group.shape)]
                sums[group] = sums[group] + term.reshape(*shape, *own.shape[1:])
            if name == "first" and self.always_on:
                sums[self.always_on] = sums[self.always_on] + stop_gradient(terms["centre"])
            layers[name] = jnp.concatenate([s.reshape(-1, *own.shape[1:]) for s in sums.values()])
        return layers

    def quantised(self, layers: Layers) -> Network:
        """Raises InputError if a weight has grown too large for its integer."""
        scaled = {name: np.rint(layer * self._scale(name)) for name, layer in layers.items()}
        return network_of({n: np.nan_to_num(s, nan=2**40).astype(int) for n, s in scaled.items()})

    def dequantised(self, network: Network) -> Layers:
        return {n: network[n].astype(np.float32) / self._scale(n) for n in layer_names(network)}

    def _scale(self, layer: str) -> int:
        unit, weight = 1 << self.unit_bits, 1 << WEIGHT_BITS
        return {"first": unit, "second": weight, "last": weight}.get(layer, unit * weight)

    def _groups(self, layer: str) -> Sequence[FeatureGroup]:
        return self.features if layer == "first" else [self.stacks]

    def _shared_axes(self, layer: str) -> Iterator[tuple[FeatureGroup, int, int]]:
        """Each group and axis that has shared terms, with the place of its first term."""
        first = 0
        for group in self._groups(layer):
            for axis, size in enumerate(group.shape):
                if 1 < size < group.size or (layer != "first" and axis == len(group.shape) - 1):
                    yield group, axis, first
                    first += size


def rows_of(layer: Any, group: FeatureGroup) -> Any:
    """A view of a group's rows, with an axis for each of the group's."""
    return layer[group.first : group.first + group.size].reshape(*group.shape, *layer.shape[1:])


class Model:
    """What a loss calls, in one gradient step."""

    def __init__(self, architecture: Architecture, terms: Terms) -> None:
        self._architecture = architecture
        self._layers = architecture.layers(terms)
        self.mean_units = jnp.zeros_like(terms["centre"])

    def accumulator(self, features: Array) -> Array:
        """The sum of the rows that the last axis names. NO_FEATURE adds nothing."""
        rows = jnp.pad(self._layers["first"], [(0, 1), (0, 0)])

        def add_one(total: Array, feature: Array) -> tuple[Array, None]:
            return total + rows.at[feature].get(mode="promise_in_bounds"), None

        nothing = jnp.zeros((*features.shape[:-1], rows.shape[1]))
        return jax.lax.scan(add_one, nothing, jnp.moveaxis(features, -1, 0))[0]

    def dense_accumulator(self, inputs: Array) -> Array:
        product: Array = inputs / (1 << WEIGHT_BITS) @ self._layers["first"]
        return product

    def output(self, accumulators: Array, stacks: Array) -> Array:
        """One number for each row of `accumulators`. Call it once in a step."""
        units = self._recentred(accumulators) if self._architecture.always_on else accumulators
        layers = self._layers
        sums = _times_own_matrix(jax.nn.relu(units), layers["second"], stacks)
        sums += layers["second_bias"][stacks]
        hidden = jnp.where(sums > 0, sums, LEAK * (sums - stop_gradient(sums)))
        result: Array = (hidden * layers["last"][stacks]).sum(-1) + layers["last_bias"][stacks]
        return result + units[:, SKIP]

    def _recentred(self, units: Array) -> Array:
        """The same values, but without the gradient that would only move a unit's mean.

        Adam moves each of an example's many features by about the same amount, which would soon
        push most units below zero for good. So the trainer holds each unit's mean at zero.
        """
        mean = units.mean(0).at[SKIP].set(0)
        self.mean_units = stop_gradient(mean)
        return units - mean + self.mean_units


def _times_own_matrix(rows: Array, matrices: Array, choices: Array) -> Array:
    """`rows[n] @ matrices[choices[n]]`. Sorting the rows into blocks spares a matrix for each."""
    order = jnp.argsort(choices)
    padding = -jnp.bincount(choices, length=len(matrices)) % _BLOCK
    places = jnp.arange(len(rows)) + (jnp.cumsum(padding) - padding)[choices[order]]
    places = jnp.zeros_like(places).at[order].set(places)
    blocks = len(rows) // _BLOCK + len(matrices) + 1
    padded = jnp.zeros((blocks * _BLOCK, rows.shape[1])).at[places].set(rows, unique_indices=True)
    own = matrices[jnp.zeros(blocks, choices.dtype).at[places // _BLOCK].set(choices)]
    return (padded.reshape(blocks, _BLOCK, -1) @ own).reshape(blocks * _BLOCK, -1)[places]
