"""Tuning the numbers in guide.toml with an evolution strategy.

Each deal is searched twice, with all the numbers shifted at random one way and then the other. The
numbers drift towards whichever side won in fewer positions.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import islice

import click
import numpy as np

from benchmarks.training.backup import Floats
from benchmarks.training.samples import search_deal
from hermann_solver.learned.guide import Guide, Plan
from hermann_solver.search.base import WON

DEALS_IN_A_GENERATION = 400
BUDGET = 20_000
FAILURE = 3 * BUDGET  # the positions that a search without a win counts for
STEP = 8.0

# Only the ratios of the costs matter to a search, but fitting weighs them against a move.
MAIN_WEIGHTS, THEIR_SUM = ("unpiled", "buried", "blocker"), 290
COSTS_IN_THE_PLAN = ("trust", "trust_at_deal", "margin")


def tune_numbers(guide: Guide, deals: Iterator[int], pool: Executor, generations: int) -> Guide:
    numbers = np.array([*guide.plan, *guide.weights.values()], np.float64)
    least_spread = np.array([0.5] * len(guide.plan) + [3] * len(guide.weights))
    for generation in range(generations):
        spread = 0.2 * np.abs(numbers) + least_spread
        trial = partial(_trial, guide, numbers, spread)
        slopes, efforts = zip(*pool.map(trial, islice(deals, DEALS_IN_A_GENERATION)), strict=True)
        numbers -= STEP * (1 - 0.7 * generation / generations) * spread * np.mean(slopes, axis=0)
        numbers = _rescaled(guide, numbers)
        click.echo(f"generation {generation + 1}: {np.exp(np.mean(efforts)):,.0f} positions")
    return _with_numbers(guide, numbers)


def _rescaled(guide: Guide, numbers: Floats) -> Floats:
    names = [*Plan._fields, *guide.weights]
    factor = THEIR_SUM / numbers[np.isin(names, MAIN_WEIGHTS)].sum()
    is_cost = np.isin(names, [*COSTS_IN_THE_PLAN, *guide.weights])
    return np.where(is_cost, numbers * factor, numbers)


def _trial(guide: Guide, numbers: Floats, spread: Floats, deal: int) -> tuple[Floats, float]:
    """One deal's estimates of the slope of the effort, and of the effort."""
    shift = np.random.default_rng(deal).choice([-1.0, 1.0], len(numbers))
    up, down = (
        _effort(deal, _with_numbers(guide, numbers + way * spread * shift)) for way in (1, -1)
    )
    return shift * (up - down) / 2, (up + down) / 2


def _effort(deal: int, guide: Guide) -> float:
    search, status = search_deal(deal, guide, BUDGET)
    return float(np.log(search.positions if status == WON else FAILURE))


def _with_numbers(guide: Guide, numbers: Floats) -> Guide:
    whole = [round(number) for number in numbers.tolist()]
    plan = Plan(*(max(number, 1) for number in whole[: len(guide.plan)]))
    return Guide(guide.network, dict(zip(guide.weights, whole[len(plan) :], strict=True)), plan)
