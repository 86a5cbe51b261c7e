"""The network before its first game. From mere noise it would hardly ever see a win."""

from math import prod

import numpy as np
from numpy.typing import NDArray

from dealkit.learning.families import MOST_AXES, Family
from dealkit.learning.model import SHORTCUT, Model, empty_model
from dealkit.learning.network import Shape
from hermann_solver.players.judgement.families import (
    CARD_COVER,
    COLUMN,
    DEALING,
    FAMILIES,
    HEAD_COUNT,
    HEADS,
    PILED,
    RULES,
    SPACES,
)

SHAPE = Shape(FAMILIES.features, HEAD_COUNT, units=32, hidden=16)


def first_guess(rng: np.random.Generator) -> Model:
    """Rough log-odds in the shortcut, and small random weights elsewhere."""
    model = empty_model(SHAPE)
    for family in FAMILIES:
        for axis, size in enumerate(family.shape):
            along_axis = [size if other == axis else 1 for other in range(MOST_AXES)]
            _rows(model, family)[...] += rng.normal(
                0, 0.008 * (size > 1), (*along_axis, SHAPE.units)
            )
    _rows(model, RULES)[...] += rng.normal(0.1, 0.1, SHAPE.units)  # one of these is always on
    model["second"] = rng.normal(0, SHAPE.units**-0.5, (SHAPE.units, SHAPE.hidden))
    model["second_bias"] = 0.2
    model["last"] = np.resize([0.5, -0.5], SHAPE.hidden) * SHAPE.hidden**-0.5
    model["first"][:, SHORTCUT] = model["second"][:, SHORTCUT] = 0

    _, unseen, known, turning = np.indices(COLUMN.shape)
    _rows(model, COLUMN)[..., SHORTCUT] = -0.09 * unseen - 0.05 * known - 0.02 * turning
    stage, piled, _, _ = np.indices(PILED.shape)
    _rows(model, PILED)[..., SHORTCUT] = 2.7 + 0.1 * piled - 0.7 * stage
    _, spaces, _, _ = np.indices(SPACES.shape)
    _rows(model, SPACES)[..., SHORTCUT] = np.array([0, 0.12, 0.3, 0.4, 0.45])[spaces]
    distance, cover, _, _ = np.indices(CARD_COVER.shape)
    _rows(model, CARD_COVER)[..., SHORTCUT] = -0.015 * cover * 0.5**distance
    model["last_bias"].reshape(HEADS.shape)[DEALING] = 0.7
    return model


def _rows(model: Model, family: Family) -> NDArray[np.float32]:
    rows: NDArray[np.float32] = model["first"][family.first :][: prod(family.shape)]
    return rows.reshape(*family.shape, SHAPE.units)
