"""Tuning the numbers in guide.toml with an evolution strategy.

Each deal is tried twice, with all the numbers shifted at random one way and then the other. The
numbers drift towards whichever side needed fewer positions.
"""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from hermann_solver.compiled.board import set_rules
from hermann_solver.compiled.dealing import lay_out_deal
from hermann_solver.plain.position import Rules
from hermann_solver.proof.prover import forget
from hermann_solver.search import WON
from hermann_solver.solving.guide import DEFAULT_GUIDE, for_first_attempt
from hermann_solver.solving.narrow import search_narrowly
from hermann_solver.solving.portfolio import FIRST_ATTEMPT, pack_guide
from hermann_solver.solving.workspace import own_workspace

GUIDE = for_first_attempt(DEFAULT_GUIDE)  # the part that is tuned
DEALS_IN_A_GENERATION = 1000
STEP = 10.0
FAILURE = 2 * FIRST_ATTEMPT  # the positions that a search without a win counts for
EFFORT_BESIDES = 2000  # so that the easiest deals do not decide the tuning

Floats = NDArray[np.float64]


def generations(
    start: Mapping[str, int], deals: range, jobs: int
) -> Iterator[tuple[int, dict[str, float]]]:
    """For each generation, how many of the deals it has used, and the guide after it."""
    numbers = np.array([start[name] for name in GUIDE], np.float64)
    with ThreadPoolExecutor(jobs) as pool:
        for used in range(0, len(deals), DEALS_IN_A_GENERATION):
            spread = 0.2 * np.abs(numbers) + 1
            some = deals[used : used + DEALS_IN_A_GENERATION]
            slope = np.sum(list(pool.map(partial(_slope, numbers, spread), some)), axis=0)
            numbers -= STEP * (1 - used / len(deals)) * spread * slope / DEALS_IN_A_GENERATION
            yield len(some), dict(zip(GUIDE, numbers.tolist(), strict=True))


def effort(guide: Mapping[str, float], deal: int) -> float:
    """The logarithm of about the time that a win takes."""
    workspace = own_workspace()
    board = workspace.board
    layout = workspace.layout
    narrow = workspace.narrow
    set_rules(layout, Rules())
    lay_out_deal(board, layout, deal, workspace.line)
    forget(narrow.prover)
    status = search_narrowly(
        narrow, board, layout, pack_guide(guide), 0, FIRST_ATTEMPT, FIRST_ATTEMPT
    )
    positions = narrow.state["positions"] if status == WON else FAILURE
    return float(np.log(EFFORT_BESIDES + positions))


def _slope(numbers: Floats, spread: Floats, deal: int) -> Floats:
    """One deal's estimate of how the effort grows with each number."""
    shift = np.random.default_rng(deal).choice([-1.0, 1.0], len(numbers))
    up, down = (
        effort(dict(zip(GUIDE, (numbers + way * spread * shift).tolist(), strict=True)), deal)
        for way in (1, -1)
    )
    slope: Floats = shift * (up - down) / 2
    return slope
