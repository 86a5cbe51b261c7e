"""A step of gradient descent on the players' networks, by the cross-entropy of their chances."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Integers, Record, Records, inline, kernel
from dealkit.learning.centring import add_to_sums, centre, new_sums
from dealkit.learning.model import (
    Model,
    add_slopes,
    add_slopes_for_amounts,
    new_work,
    predict_for_amounts,
    predict_with_shortcut,
)
from dealkit.learning.optimiser import Optimiser
from dealkit.nn.features import Family
from dealkit.nn.network import shape_of
from hermann_solver.evaluation.player_features import (
    AMOUNTS,
    CORRECTOR_HEADS,
    FAMILIES,
    HEADS,
    RULES,
)
from hermann_solver.players.planner.plans import END_WEIGHT, MOST_PLANS, OUTLOOK_WEIGHT
from hermann_solver.training.player.first_guess import Models
from hermann_solver.training.player.trials import NO_TARGET

END_SHARE = END_WEIGHT / (END_WEIGHT + OUTLOOK_WEIGHT)
TRIAL_WEIGHT = 10  # since a trial's targets hold far less luck than a game's
CORRECTOR_PACE = 0.3


class Pupil(NamedTuple):
    """The models and their gradients, with room to work out each plan of a trial."""

    models: Models
    gradients: Models
    outlooks: Records
    ends: Records
    corrections: Records
    errors: NDArray[np.float64]


class Descent:
    """It changes `models` in place."""

    def __init__(self, models: Models) -> None:
        self._judge = Optimiser(models.judge, FAMILIES, HEADS)
        amounts = [Family(number) for number in range(AMOUNTS)]
        self._corrector = Optimiser(models.corrector, amounts, CORRECTOR_HEADS)
        outlooks, ends, corrections = (
            np.zeros(MOST_PLANS, new_work(shape_of(model)).dtype)
            for model in (models.judge, models.judge, models.corrector)
        )
        gradients = Models(self._judge.gradient, self._corrector.gradient)
        self._pupil = Pupil(models, gradients, outlooks, ends, corrections, np.zeros(MOST_PLANS))

    def step(
        self, lessons: Records, batch: Integers, trials: Records, tried: Integers, rate: float
    ) -> None:
        sums = new_sums(shape_of(self._judge.model))
        _add_lessons(self._pupil, lessons, batch, sums)
        _add_trials(self._pupil, trials, tried, sums)
        centre(self._judge, sums, RULES)
        self._judge.step(rate)
        self._corrector.step(CORRECTOR_PACE * rate)


@kernel
def _add_lessons(pupil: Pupil, lessons: Records, batch: Integers, sums: Record) -> None:
    """The outlook, the end and the corrected value each learn the target by themselves."""
    for number in batch:
        lesson = lessons[number]
        outlook, end, value = _chances(pupil, lesson, 0)
        target = lesson["target"]
        _add_errors(pupil, lesson, 0, (outlook - target, end - target, value - target), sums)


@kernel
def _add_trials(pupil: Pupil, trials: Records, batch: Integers, sums: Record) -> None:
    """Only the differences between a trial's plans count."""
    for number in batch:
        trial, plans, total = trials[number], 0, 0.0
        while plans < MOST_PLANS and trial[plans]["target"] != NO_TARGET:
            pupil.errors[plans] = _chances(pupil, trial[plans], plans)[2] - trial[plans]["target"]
            total += pupil.errors[plans]
            plans += 1
        for at in range(plans):
            error = TRIAL_WEIGHT * (pupil.errors[at] - total / plans)
            _add_errors(
                pupil, trial[at], at, ((1 - END_SHARE) * error, END_SHARE * error, error), sums
            )


@kernel
def _chances(pupil: Pupil, lesson: Record, at: int) -> tuple[float, float, float]:
    """By the plan's outlook, by its end, and by its value."""
    judge, corrector = pupil.models
    outlook = _judged(judge, pupil.outlooks[at], lesson["outlook"])
    end = _judged(judge, pupil.ends[at], lesson["end"])
    correction = predict_for_amounts(
        corrector, pupil.corrections[at], lesson["amounts"], lesson["head"]
    )
    value = outlook + END_SHARE * (end - outlook) + correction
    return _chance(outlook), _chance(end), _chance(value)


@kernel
def _add_errors(
    pupil: Pupil, lesson: Record, at: int, errors: tuple[float, float, float], sums: Record
) -> None:
    """After `_chances`, and in its order."""
    _add_error(pupil, pupil.outlooks[at], lesson["outlook"], errors[0], sums)
    _add_error(pupil, pupil.ends[at], lesson["end"], errors[1], sums)
    model, gradient, work = pupil.models.corrector, pupil.gradients.corrector, pupil.corrections[at]
    add_slopes_for_amounts(model, work, lesson["amounts"], lesson["head"], errors[2], gradient)


@kernel
def _judged(judge: Model, work: Record, state: Record) -> float:
    return predict_with_shortcut(judge, work, state["features"][: state["count"]], state["head"])


@kernel
def _add_error(pupil: Pupil, work: Record, state: Record, error: float, sums: Record) -> None:
    features = state["features"][: state["count"]]
    add_slopes(pupil.models.judge, work, features, state["head"], error, pupil.gradients.judge)
    add_to_sums(sums, work, features)


@inline
def _chance(log_odds: float) -> float:
    return float(1 / (1 + np.exp(-log_odds)))
