"""Tuning the numbers in guide.toml with an evolution strategy.

Each deal is tried twice, with all the numbers shifted at random one way and then the other. The
numbers drift towards whichever side did better.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from hermann_solver.solving.guide import NarrowParameters, SolverGuide
from hermann_solver.training.searches import Floats, search_deal

DEALS_IN_A_GENERATION, STEP = 400, 8.0
BUDGET = 20_000
FAILURE = 2 * BUDGET  # the positions that a search without a win counts for
POOL_STATES_IN_AN_EVALUATION = 4  # by their time
EFFORT_BESIDES = 1000  # so that the easiest deals do not decide the tuning
PARAMETERS_THAT_ARE_COSTS = ("trust", "trust_at_deal", "margin")

# Only the ratios of the costs matter to a search, so their scale is held still.
MAIN_WEIGHTS, THEIR_SUM = ("unpiled", "buried", "blocker"), 290


def tuned(guide: SolverGuide, deals: range, pace: float, jobs: int) -> SolverGuide:
    """The guide after a generation for each DEALS_IN_A_GENERATION of these deals."""
    names = [*guide.parameters._fields, *guide.weights]
    numbers = np.array([*guide.parameters, *guide.weights.values()], np.float64)
    is_cost = np.isin(names, [*PARAMETERS_THAT_ARE_COSTS, *guide.weights])
    with ThreadPoolExecutor(jobs) as pool:
        for last in range(DEALS_IN_A_GENERATION, len(deals) + 1, DEALS_IN_A_GENERATION):
            spread = 0.2 * np.abs(numbers) + np.where(is_cost, 3, 0.5)
            some = deals[last - DEALS_IN_A_GENERATION : last]
            slopes = list(pool.map(partial(_slope, guide, numbers, spread), some))
            numbers -= pace * STEP * spread * np.mean(slopes, axis=0)
            numbers[is_cost] *= THEIR_SUM / numbers[np.isin(names, MAIN_WEIGHTS)].sum()
    return _with_numbers(guide, numbers)


def _effort(guide: SolverGuide, deal: int) -> float:
    """The logarithm of about the time that a win takes."""
    attempt, won = search_deal(guide, deal, BUDGET)
    evaluated = attempt.narrow.tree.state["positions"]
    effort = evaluated + (attempt.positions - evaluated) / POOL_STATES_IN_AN_EVALUATION
    return float(np.log(EFFORT_BESIDES + (effort if won else FAILURE)))


def _slope(guide: SolverGuide, numbers: Floats, spread: Floats, deal: int) -> Floats:
    """One deal's estimate of how the effort grows with each number."""
    shift = np.random.default_rng(deal).choice([-1.0, 1.0], len(numbers))
    up, down = (
        _effort(_with_numbers(guide, numbers + way * spread * shift), deal) for way in (1, -1)
    )
    slope: Floats = shift * (up - down) / 2
    return slope


def _with_numbers(guide: SolverGuide, numbers: Floats) -> SolverGuide:
    whole = [round(number) for number in numbers.tolist()]
    parameters = NarrowParameters(*(max(number, 1) for number in whole[: len(guide.parameters)]))
    return SolverGuide(
        guide.network, dict(zip(guide.weights, whole[len(parameters) :], strict=True)), parameters
    )
