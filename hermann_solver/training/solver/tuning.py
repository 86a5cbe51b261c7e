"""Tuning the numbers in guide.toml with an evolution strategy.

Each deal is tried twice, with all the numbers shifted at random one way and then the other. The
numbers drift towards whichever side did better.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import islice
from typing import Any

import click
import numpy as np

from hermann_solver.evaluation.guide import Guide
from hermann_solver.training.solver.backup import Floats
from hermann_solver.training.solver.samples import Trainee

# Only the ratios of the costs matter to a search, so their scale is held still.
MAIN_WEIGHTS, THEIR_SUM = ("unpiled", "buried", "blocker"), 290


def tune_numbers(
    trainee: Trainee, guide: Guide[Any], deals: Iterator[int], pool: Executor, generations: int
) -> Guide[Any]:
    names = [*guide.parameters._fields, *guide.weights]
    numbers = np.array([*guide.parameters, *guide.weights.values()], np.float64)
    is_cost = np.isin(names, [*trainee.parameters_that_are_costs, *guide.weights])
    for generation in range(generations):
        spread = 0.2 * np.abs(numbers) + np.where(is_cost, 3, 0.5)
        trial = partial(_trial, trainee, guide, numbers, spread)
        slopes, losses = zip(
            *pool.map(trial, islice(deals, trainee.deals_in_a_generation)), strict=True
        )
        step = trainee.step * (1 - 0.7 * generation / generations)
        numbers -= step * spread * np.mean(slopes, axis=0)
        numbers[is_cost] *= THEIR_SUM / numbers[np.isin(names, MAIN_WEIGHTS)].sum()
        click.echo(f"generation {generation + 1}: loss {np.mean(losses):.4f}")
    return _with_numbers(trainee, guide, numbers)


def _trial(
    trainee: Trainee, guide: Guide[Any], numbers: Floats, spread: Floats, deal: int
) -> tuple[Floats, float]:
    """One deal's estimates of the slope of the loss, and of the loss."""
    shift = np.random.default_rng(deal).choice([-1.0, 1.0], len(numbers))
    up = trainee.loss(_with_numbers(trainee, guide, numbers + spread * shift), deal)
    down = trainee.loss(_with_numbers(trainee, guide, numbers - spread * shift), deal)
    return shift * (up - down) / 2, (up + down) / 2


def _with_numbers(trainee: Trainee, guide: Guide[Any], numbers: Floats) -> Guide[Any]:
    whole = [round(number) for number in numbers.tolist()]
    parameters = trainee.parameters_type(
        *(max(number, 1) for number in whole[: len(guide.parameters)])
    )
    return Guide(
        guide.network, dict(zip(guide.weights, whole[len(parameters) :], strict=True)), parameters
    )
