"""Tuning the numbers in guide.toml with an evolution strategy.

Each deal is tried twice, with all the numbers shifted at random one way and then the other. The
numbers drift towards whichever side did better.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import islice

import click
import numpy as np

from hermann_solver.solving.guide import NarrowParameters, SolverGuide
from hermann_solver.training.solver.backup import Floats
from hermann_solver.training.solver.searches import loss

DEALS_IN_A_GENERATION, STEP = 400, 8.0
PARAMETERS_THAT_ARE_COSTS = ("trust", "trust_at_deal", "margin")

# Only the ratios of the costs matter to a search, so their scale is held still.
MAIN_WEIGHTS, THEIR_SUM = ("unpiled", "buried", "blocker"), 290


def tune_numbers(
    guide: SolverGuide, deals: Iterator[int], pool: Executor, generations: int
) -> SolverGuide:
    names = [*guide.parameters._fields, *guide.weights]
    numbers = np.array([*guide.parameters, *guide.weights.values()], np.float64)
    is_cost = np.isin(names, [*PARAMETERS_THAT_ARE_COSTS, *guide.weights])
    for generation in range(generations):
        spread = 0.2 * np.abs(numbers) + np.where(is_cost, 3, 0.5)
        trial = partial(_trial, guide, numbers, spread)
        slopes, losses = zip(*pool.map(trial, islice(deals, DEALS_IN_A_GENERATION)), strict=True)
        step = STEP * (1 - 0.7 * generation / generations)
        numbers -= step * spread * np.mean(slopes, axis=0)
        numbers[is_cost] *= THEIR_SUM / numbers[np.isin(names, MAIN_WEIGHTS)].sum()
        click.echo(f"generation {generation + 1}: loss {np.mean(losses):.4f}")
    return _with_numbers(guide, numbers)


def _trial(guide: SolverGuide, numbers: Floats, spread: Floats, deal: int) -> tuple[Floats, float]:
    """One deal's estimates of the slope of the loss, and of the loss."""
    shift = np.random.default_rng(deal).choice([-1.0, 1.0], len(numbers))
    up = loss(_with_numbers(guide, numbers + spread * shift), deal)
    down = loss(_with_numbers(guide, numbers - spread * shift), deal)
    return shift * (up - down) / 2, (up + down) / 2


def _with_numbers(guide: SolverGuide, numbers: Floats) -> SolverGuide:
    whole = [round(number) for number in numbers.tolist()]
    parameters = NarrowParameters(*(max(number, 1) for number in whole[: len(guide.parameters)]))
    return SolverGuide(
        guide.network, dict(zip(guide.weights, whole[len(parameters) :], strict=True)), parameters
    )
