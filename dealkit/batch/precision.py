"""How many deals an interval of a given half-width takes.

The count is fixed from a pilot on tuning deals, which is then discarded. A run that stopped as soon
as its interval looked narrow enough would stop too soon too often.
"""

from collections.abc import Sequence
from math import ceil, inf, sqrt

from dealkit.batch.job import Deal, Job, SomeTask, Summary
from dealkit.batch.loop import run_job
from dealkit.batch.store import open_store
from dealkit.batch.workers import Workers
from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.errors import InputError
from dealkit.stats.intervals import Estimate, Z, rate

FEWEST_DEALS = 100


def deals_for(half_width: float, job: Job[Deal, SomeTask], workers: Workers[SomeTask]) -> int:
    size = job.largest_pilot
    if job.measures_a_rate:
        if half_width >= 0.5:
            raise InputError("--precision is a fraction of 1 here: 0.01 is one point either way")
        size = min(size, max(FEWEST_DEALS, ceil((Z / 2 / half_width) ** 2 / 10)))
    with open_store(None) as store:
        deals = range(FIRST_TUNING_DEAL, FIRST_TUNING_DEAL + size)
        total, is_interrupted = run_job(job, deals, workers, store, lambda _: None)
    if is_interrupted:
        raise KeyboardInterrupt
    pilot = job.summarise(total)
    if pilot.unknown_share / 2 >= half_width:
        raise InputError(
            f"--precision {half_width:g} is out of reach: {pilot.unknown_share:.2%} of a pilot's"
            f" {size:,} deals stayed unknown, and no number of deals closes that gap."
            " Give a larger --budget"
        )
    is_rate = job.measures_a_rate and not pilot.is_adjusted
    deviation = max(_deviation(figure, is_rate) for figure in pilot.headline)
    gap = pilot.unknown_share
    if gap:  # the run may leave more unknown than the pilot did
        gap = min(rate(round(gap * size), size).high or 0, gap / 2 + half_width)
    return max(FEWEST_DEALS, ceil((Z * deviation / (half_width - gap / 2)) ** 2))


def shortfall(half_width: float, summary: Summary) -> str:
    """Why a run has missed the half-width, or nothing if it has not."""
    reached = _widest(summary.headline)
    if reached <= half_width:
        return ""
    cause = "too many deals stayed unknown; give a larger --budget"
    return f"The half-width is {reached:.2g}, not {half_width:g}: " + (
        f"{cause}." if summary.unknown_share else "the deals varied more than the pilot's did."
    )


def _deviation(figure: Estimate, is_rate: bool) -> float:
    """The standard deviation of one deal: the largest that the pilot leaves plausible."""
    assert figure.low is not None
    assert figure.high is not None
    if is_rate:
        nearest_to_half = min(max(0.5, figure.low), figure.high)
        return sqrt(nearest_to_half * (1 - nearest_to_half))
    # Payouts have heavy tails: the standard error of their deviation is about 2 / sqrt(n) of it.
    return _widest([figure]) / Z * (sqrt(figure.n) + 4)


def _widest(figures: Sequence[Estimate]) -> float:
    return max(inf if f.low is None or f.high is None else (f.high - f.low) / 2 for f in figures)
