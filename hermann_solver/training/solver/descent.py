"""Gradient descent on the solver's network, one sample at a time."""

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Integers, Record, Records, kernel
from dealkit.jit.vectors import add_scaled, load, store
from dealkit.learning.model import Model, back_to_units, empty_model, predict
from dealkit.nn.network import Shape
from hermann_solver.compiled.board import STAGES
from hermann_solver.evaluation.solver_features import FEATURES, RULES

# Every sample moves the later layers, and only a few move any one row of the first.
LATER_LAYERS_PACE = 0.02


def new_model(units: int, hidden: int, rng: np.random.Generator) -> Model:
    model = empty_model(Shape(FEATURES, STAGES, units, hidden))
    # Larger rows would stay on as noise in the rare features, and swamp what one move is worth.
    model["first"] = rng.normal(0, 0.002, (FEATURES, units))
    # One of these features is always on, and so serves as a bias.
    model["first"][RULES:] += rng.normal(0.1, 0.1, units)
    model["second"] = rng.normal(0, units**-0.5, (units, hidden))
    model["second_bias"] = 0.5
    model["last"] = np.resize([1, -1], hidden) * hidden**-0.5
    return model


@kernel
def descend(
    model: Model,
    work: Record,
    samples: Records,
    order: Integers,
    rates: NDArray[np.float32],
    rate: float,
) -> float:
    """Learn from samples, and return their mean squared error.

    `rates` scales the learning `rate` for each feature.
    """
    total = 0.0
    for number in order:
        sample = samples[number]
        features, stage = sample["features"][: sample["count"]], sample["stage"]
        error = min(max(predict(model, work, features, stage) - sample["target"], -1.0), 1.0)
        total += error * error
        back_to_units(model, work, stage, -rate * error, model, LATER_LAYERS_PACE)
        slopes = load(work["unit_slopes"], work["units"])
        for feature in features:
            row = model["first"][feature]
            store(row, add_scaled(load(row, work["units"]), slopes, rates[feature]))
    return total / len(order)
