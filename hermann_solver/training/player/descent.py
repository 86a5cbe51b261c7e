"""A step of gradient descent on the players' network.

A position has some 150 features, and Adam moves each by about the same amount. Together they would
soon push most units below zero for good. So each unit's mean is held at zero, and the part of the
gradient that would only move that mean is left out.
"""

import numpy as np

from dealkit.jit.kernel import Integers, Record, Records, kernel, new_record
from dealkit.learning.model import Model, add_slopes, new_work, predict
from dealkit.learning.optimiser import Optimiser
from hermann_solver.players.judgement.families import FAMILIES, HEADS, RULES
from hermann_solver.training.player.first_guess import SHAPE, SHORTCUT

CENTRING = 0.3  # the share of a unit's mean that a step takes away

# Over a batch.
SUMS = np.dtype(
    [
        ("features", np.float32, SHAPE.features),
        ("units", np.float32, SHAPE.units),
        ("slopes", np.float32, SHAPE.units),
    ]
)


class Descent:
    """It changes `model` in place."""

    def __init__(self, model: Model) -> None:
        self._optimiser, self._work = Optimiser(model, FAMILIES, HEADS), new_work(SHAPE)

    def step(self, samples: Records, batch: Integers, rate: float) -> None:
        optimiser, sums = self._optimiser, new_record(SUMS)
        _add_gradient(optimiser.model, self._work, samples, batch, optimiser.gradient, sums)
        sums["units"][SHORTCUT] = sums["slopes"][SHORTCUT] = 0
        optimiser.gradient["first"] -= np.outer(sums["features"], sums["slopes"] / len(batch))
        optimiser.shift(RULES, -CENTRING * sums["units"] / len(batch))  # one of these is always on
        optimiser.step(rate)


@kernel
def _add_gradient(
    model: Model, work: Record, samples: Records, batch: Integers, gradient: Model, sums: Record
) -> None:
    """Of the cross-entropy between the samples' targets and the model's chances."""
    for number in batch:
        sample = samples[number]
        features = sample["features"][: sample["count"]]
        log_odds = predict(model, work, features, sample["head"]) + work["units"][SHORTCUT]
        error = 1 / (1 + np.exp(-log_odds)) - sample["target"]
        add_slopes(model, work, features, sample["head"], error, gradient)
        for feature in features:
            sums["features"][feature] += 1
        for unit in range(len(sums["units"])):
            sums["units"][unit] += work["units"][unit]
            sums["slopes"][unit] += work["unit_slopes"][unit]
