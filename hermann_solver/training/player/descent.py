"""A step of gradient descent on the players' network."""

import numpy as np

from dealkit.jit.kernel import Integers, Record, Records, kernel
from dealkit.learning.centring import add_to_sums, centre, new_sums
from dealkit.learning.model import Model, add_slopes, new_work, predict_with_shortcut
from dealkit.learning.optimiser import Optimiser
from hermann_solver.players.judgement.families import FAMILIES, HEADS, RULES
from hermann_solver.training.player.first_guess import SHAPE


class Descent:
    """It changes `model` in place."""

    def __init__(self, model: Model) -> None:
        self._optimiser, self._work = Optimiser(model, FAMILIES, HEADS), new_work(SHAPE)

    def step(self, samples: Records, batch: Integers, rate: float) -> None:
        optimiser, sums = self._optimiser, new_sums(SHAPE)
        _add_gradient(optimiser.model, self._work, samples, batch, optimiser.gradient, sums)
        centre(optimiser, sums, RULES)
        optimiser.step(rate)


@kernel
def _add_gradient(
    model: Model, work: Record, samples: Records, batch: Integers, gradient: Model, sums: Record
) -> None:
    """Of the cross-entropy between the samples' targets and the model's chances."""
    for number in batch:
        sample = samples[number]
        features = sample["features"][: sample["count"]]
        log_odds = predict_with_shortcut(model, work, features, sample["head"])
        error = 1 / (1 + np.exp(-log_odds)) - sample["target"]
        add_slopes(model, work, features, sample["head"], error, gradient)
        add_to_sums(sums, work, features)
