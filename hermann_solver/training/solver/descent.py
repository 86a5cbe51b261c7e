"""The network in floating point, and gradient descent on it."""

from typing import NewType

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Integers, Record, Records, inline, kernel, new_record
from dealkit.jit.vectors import add_scaled, load, store
from hermann_solver.evaluation.features.families import FEATURES, RULES, UNSEEN_RUN
from hermann_solver.evaluation.network import (
    UNIT_BITS,
    WEIGHT_BITS,
    Network,
    Shape,
    new_network,
    shape_of,
)

Model = NewType("Model", Record)

SCALES = {
    "first": 1 << UNIT_BITS,
    "second": 1 << WEIGHT_BITS,
    "second_bias": 1 << (UNIT_BITS + WEIGHT_BITS),
    "last": 1 << WEIGHT_BITS,
    "last_bias": 1 << (UNIT_BITS + WEIGHT_BITS),
}

# Every sample moves the later layers, and only a few move any one row of the first.
LATER_LAYERS_PACE = 0.02
LEAK = 0.01  # lets a hidden unit that has fallen silent come back
ONE, ZERO = np.float32(1), np.float32(0)


def new_model(shape: Shape, rng: np.random.Generator) -> Model:
    model = dequantised(new_network(shape))
    # Larger rows would stay on as noise in the rare features, and swamp what one move is worth.
    model["first"] = rng.normal(0, 0.002, (FEATURES, shape.units))
    # One of these features is always on, and so serves as a bias.
    model["first"][RULES:UNSEEN_RUN] += rng.normal(0.1, 0.1, shape.units)
    model["second"] = rng.normal(0, shape.units**-0.5, shape)
    model["second_bias"] = 0.5
    model["last"] = np.resize([1, -1], shape.hidden) * shape.hidden**-0.5
    return model


def new_work(shape: Shape) -> Record:
    """Room for a model's activations and their slopes."""
    fields = [(name, np.float32, (shape.units,)) for name in ("zeros", "units", "unit_slopes")]
    fields += [(name, np.float32, (shape.hidden,)) for name in ("hidden", "hidden_slopes")]
    return new_record(np.dtype(fields))


def quantised(model: Model) -> Network:
    network = new_network(shape_of(model))
    for name, scale in SCALES.items():
        network[name] = np.rint(model[name] * scale)
    return network


def dequantised(network: Network) -> Model:
    layers = [(name, np.float32, network[name].shape) for name in SCALES]
    model = Model(new_record(np.dtype(layers)))
    for name, scale in SCALES.items():
        model[name] = network[name] / scale
    return model


@kernel
def descend(
    model: Model,
    work: Record,
    samples: Records,
    order: Integers,
    rates: NDArray[np.float32],
    rate: float,
    targets_are_chances: bool,
) -> float:
    """Learn from samples one at a time, and return their mean squared error.

    `rates` scales the learning `rate` for each feature.
    """
    total = 0.0
    for number in order:
        sample = samples[number]
        answer = predict(model, work, sample)
        if targets_are_chances:
            answer = 1 / (1 + np.exp(-answer))
        error = min(max(answer - sample["target"], -1.0), 1.0)
        total += error * error
        _backward(model, work, sample, -rate * error, rates)
    return total / len(order)


@inline
def predict(model: Model, work: Record, sample: Record) -> float:
    stage = sample["stage"]
    units = load(work["zeros"], work["units"])
    for number in range(sample["count"]):
        units = add_scaled(
            units, load(model["first"][sample["features"][number]], work["units"]), ONE
        )
    store(work["units"], units)
    hidden = load(model["second_bias"][stage], work["hidden"])
    for unit in range(len(work["units"])):
        weights = load(model["second"][stage, unit], work["hidden"])
        hidden = add_scaled(hidden, weights, max(work["units"][unit], ZERO))
    store(work["hidden"], hidden)
    result: float = model["last_bias"][stage]
    for unit in range(len(work["hidden"])):
        result += max(work["hidden"][unit], ZERO) * model["last"][stage, unit]
    return result


@inline
def _backward(
    model: Model, work: Record, sample: Record, step: float, rates: NDArray[np.float32]
) -> None:
    stage = sample["stage"]
    model["last_bias"][stage] += LATER_LAYERS_PACE * step
    for unit in range(len(work["hidden"])):
        hidden = work["hidden"][unit]
        slope = step * model["last"][stage, unit] * (1.0 if hidden > 0 else LEAK)
        work["hidden_slopes"][unit] = slope
        model["last"][stage, unit] += LATER_LAYERS_PACE * step * max(hidden, ZERO)
        model["second_bias"][stage, unit] += LATER_LAYERS_PACE * slope

    slopes = load(work["hidden_slopes"], work["hidden"])
    for unit in range(len(work["units"])):
        total = ZERO
        if work["units"][unit] > 0:
            weights = model["second"][stage, unit]
            for other in range(len(work["hidden"])):
                total += weights[other] * work["hidden_slopes"][other]
            pace = LATER_LAYERS_PACE * work["units"][unit]
            store(weights, add_scaled(load(weights, work["hidden"]), slopes, pace))
        work["unit_slopes"][unit] = total

    slopes = load(work["unit_slopes"], work["units"])
    for number in range(sample["count"]):
        feature = sample["features"][number]
        row = model["first"][feature]
        store(row, add_scaled(load(row, work["units"]), slopes, rates[feature]))
