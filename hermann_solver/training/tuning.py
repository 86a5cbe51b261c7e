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
from hermann_solver.training.backup import Floats
from hermann_solver.training.task import Task

# Only the ratios of the costs matter to a search, so their scale is held still.
MAIN_WEIGHTS, THEIR_SUM = ("unpiled", "buried", "blocker"), 290


def tune_numbers(
    task: Task, guide: Guide[Any], deals: Iterator[int], pool: Executor, generations: int
) -> Guide[Any]:
    names = [*guide.plan._fields, *guide.weights]
    numbers = np.array([*guide.plan, *guide.weights.values()], np.float64)
    is_cost = np.isin(names, [*task.costs_in_the_plan, *guide.weights])
    for generation in range(generations):
        spread = 0.2 * np.abs(numbers) + np.where(is_cost, 3, 0.5)
        trial = partial(_trial, task, guide, numbers, spread)
        slopes, losses = zip(
            *pool.map(trial, islice(deals, task.deals_in_a_generation)), strict=True
        )
        step = task.step * (1 - 0.7 * generation / generations)
        numbers -= step * spread * np.mean(slopes, axis=0)
        numbers[is_cost] *= THEIR_SUM / numbers[np.isin(names, MAIN_WEIGHTS)].sum()
        click.echo(f"generation {generation + 1}: loss {np.mean(losses):.4f}")
    return _with_numbers(task, guide, numbers)


def _trial(
    task: Task, guide: Guide[Any], numbers: Floats, spread: Floats, deal: int
) -> tuple[Floats, float]:
    """One deal's estimates of the slope of the loss, and of the loss."""
    shift = np.random.default_rng(deal).choice([-1.0, 1.0], len(numbers))
    up = task.loss(_with_numbers(task, guide, numbers + spread * shift), deal)
    down = task.loss(_with_numbers(task, guide, numbers - spread * shift), deal)
    return shift * (up - down) / 2, (up + down) / 2


def _with_numbers(task: Task, guide: Guide[Any], numbers: Floats) -> Guide[Any]:
    whole = [round(number) for number in numbers.tolist()]
    plan = task.plan_type(*(max(number, 1) for number in whole[: len(guide.plan)]))
    return Guide(guide.network, dict(zip(guide.weights, whole[len(plan) :], strict=True)), plan)
