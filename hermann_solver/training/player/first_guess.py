"""The networks before their first game. From mere noise they would hardly ever see a win."""

from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.learning.model import SHORTCUT, Model, empty_model
from dealkit.nn.features import MOST_AXES, Family
from dealkit.nn.network import Shape
from hermann_solver.evaluation.player_features import (
    AMOUNTS,
    CARD_COVER,
    COLUMN,
    CORRECTOR_HEAD_COUNT,
    DEALING,
    FAMILIES,
    HEAD_COUNT,
    HEADS,
    PILED,
    RULES,
    SPACES,
)

SHAPE = Shape(FAMILIES.features, HEAD_COUNT, units=32, hidden=16)
CORRECTOR_SHAPE = Shape(AMOUNTS, CORRECTOR_HEAD_COUNT, units=32, hidden=16)


class Models(NamedTuple):
    """The players' networks, in floating point."""

    judge: Model
    corrector: Model


def first_guess(rng: np.random.Generator) -> Models:
    return Models(_first_judge(rng), _first_corrector(rng))


def _first_corrector(rng: np.random.Generator) -> Model:
    """It corrects nothing yet."""
    model = empty_model(shape := CORRECTOR_SHAPE)
    model["first"] = rng.normal(0, 0.3 * AMOUNTS**-0.5, (AMOUNTS, shape.units))
    model["second"] = rng.normal(0, shape.units**-0.5, (shape.units, shape.hidden))
    model["second_bias"] = 0.1
    model["first"][:, SHORTCUT] = 0
    return model


def _first_judge(rng: np.random.Generator) -> Model:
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
