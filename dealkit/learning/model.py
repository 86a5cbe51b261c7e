"""A network in floating point, and the slope of its output in each weight."""

from typing import NewType

import numpy as np

from dealkit.jit.kernel import Integers, Record, inline, new_record
from dealkit.jit.vectors import Vector, add_scaled, load, store
from dealkit.nn.network import WEIGHT_BITS, Network, Shape, layer_names, new_network, shape_of

Model = NewType("Model", Record)

SHORTCUT = 0  # the unit that may be added to the output
LEAK = 0.01  # lets a hidden unit that has fallen silent come back
ONE, ZERO = np.float32(1), np.float32(0)
PER_AMOUNT = 2.0**-WEIGHT_BITS


def empty_model(shape: Shape) -> Model:
    network = new_network(shape)
    layers = [(name, np.float32, network[name].shape) for name in layer_names(network)]
    return Model(new_record(np.dtype(layers)))


def new_work(shape: Shape) -> Record:
    """Room for a model's activations and their slopes."""
    fields = [(name, np.float32, (shape.units,)) for name in ("zeros", "units", "unit_slopes")]
    fields += [(name, np.float32, (shape.hidden,)) for name in ("hidden", "hidden_slopes")]
    return new_record(np.dtype(fields))


def quantised(model: Model, unit_bits: int) -> Network:
    network = new_network(shape_of(model))
    for name, scale in _scales(unit_bits).items():
        network[name] = np.rint(model[name] * scale)
    return network


def dequantised(network: Network, unit_bits: int) -> Model:
    model = empty_model(shape_of(network))
    for name, scale in _scales(unit_bits).items():
        model[name] = network[name] / scale
    return model


def _scales(unit_bits: int) -> dict[str, int]:
    unit, weight = 1 << unit_bits, 1 << WEIGHT_BITS
    later = {"second": weight, "last": weight}
    return {"first": unit, **later, **{f"{name}_bias": unit * weight for name in later}}


@inline
def predict(model: Model, work: Record, features: Integers, head: int) -> float:
    units = load(work["zeros"], work["units"])
    for number in range(len(features)):
        units = add_scaled(units, load(model["first"][features[number]], work["units"]), ONE)
    store(work["units"], units)
    return _from_units(model, work, head)


@inline
def _from_units(model: Model, work: Record, head: int) -> float:
    hidden = load(model["second_bias"][head], work["hidden"])
    for unit in range(len(work["units"])):
        weights = load(model["second"][head, unit], work["hidden"])
        hidden = add_scaled(hidden, weights, max(work["units"][unit], ZERO))
    store(work["hidden"], hidden)
    result: float = model["last_bias"][head]
    for unit in range(len(work["hidden"])):
        result += max(work["hidden"][unit], ZERO) * model["last"][head, unit]
    return result


@inline
def predict_with_shortcut(model: Model, work: Record, features: Integers, head: int) -> float:
    output = predict(model, work, features, head)
    shortcut: float = work["units"][SHORTCUT]
    return output + shortcut


@inline
def predict_for_amounts(model: Model, work: Record, amounts: Integers, head: int) -> float:
    """As `output_for_amounts`."""
    units = load(work["zeros"], work["units"])
    for number in range(len(amounts)):
        row = load(model["first"][number], work["units"])
        units = add_scaled(units, row, amounts[number] * PER_AMOUNT)
    store(work["units"], units)
    shortcut: float = work["units"][SHORTCUT]
    return _from_units(model, work, head) + shortcut


@inline
def back_to_units(
    model: Model, work: Record, head: int, step: float, into: Model, pace: float
) -> None:
    """After `predict`, work out `step` times the slope in each unit.

    `step * pace` times the slope in each weight of the head is added to `into`.
    """
    into["last_bias"][head] += pace * step
    for unit in range(len(work["hidden"])):
        hidden = work["hidden"][unit]
        slope = step * model["last"][head, unit] * (1.0 if hidden > 0 else LEAK)
        work["hidden_slopes"][unit] = slope
        into["last"][head, unit] += pace * step * max(hidden, ZERO)
        into["second_bias"][head, unit] += pace * slope

    slopes = load(work["hidden_slopes"], work["hidden"])
    for unit in range(len(work["units"])):
        total = ZERO
        if work["units"][unit] > 0:
            weights, sums = model["second"][head, unit], into["second"][head, unit]
            for other in range(len(work["hidden"])):
                total += weights[other] * work["hidden_slopes"][other]
            store(sums, add_scaled(load(sums, work["hidden"]), slopes, pace * work["units"][unit]))
        work["unit_slopes"][unit] = total


@inline
def add_slopes(
    model: Model, work: Record, features: Integers, head: int, error: float, gradient: Model
) -> None:
    """After `predict_with_shortcut`, add `error` times the slopes of that output."""
    slopes = _back_with_shortcut(model, work, head, error, gradient)
    for number in range(len(features)):
        row = gradient["first"][features[number]]
        store(row, add_scaled(load(row, work["units"]), slopes, ONE))


@inline
def add_slopes_for_amounts(
    model: Model, work: Record, amounts: Integers, head: int, error: float, gradient: Model
) -> None:
    """After `predict_for_amounts`, add `error` times the slopes of that output."""
    slopes = _back_with_shortcut(model, work, head, error, gradient)
    for number in range(len(amounts)):
        row = gradient["first"][number]
        store(row, add_scaled(load(row, work["units"]), slopes, amounts[number] * PER_AMOUNT))


@inline
def _back_with_shortcut(
    model: Model, work: Record, head: int, error: float, gradient: Model
) -> Vector:
    """Add the head's part of the gradient, and return the slope in each unit."""
    back_to_units(model, work, head, error, gradient, 1.0)
    work["unit_slopes"][SHORTCUT] += error
    return load(work["unit_slopes"], work["units"])
