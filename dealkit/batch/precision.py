"""How many deals an interval of a given half-width takes.

The count is fixed from a pilot on tuning deals, which is then discarded. A run that stopped as soon
as its interval looked narrow enough would stop too soon too often.
"""

from math import ceil, sqrt

from dealkit.batch.batch import AnyBatch
from dealkit.batch.loop import run_job
from dealkit.batch.store import open_store
from dealkit.batch.summary import Headline
from dealkit.batch.workers import Workers
from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.errors import InputError
from dealkit.spelling import spelled
from dealkit.stats.intervals import Estimate, Z, rate

FEWEST_DEALS = 100


def deals_for(half_width: float, batch: AnyBatch, workers: Workers) -> int:
    size = batch.job.needs.largest_pilot
    if batch.measures_a_rate:
        if half_width >= 0.5:
            raise InputError(
                f"{spelled('precision')} is a fraction of 1 here: 0.01 is one point either way"
            )
        size = min(size, max(FEWEST_DEALS, ceil((Z / 2 / half_width) ** 2 / 10)))
    with open_store(None) as store:
        deals = range(FIRST_TUNING_DEAL, FIRST_TUNING_DEAL + size)
        total = run_job(batch.job, deals, workers, store, lambda _: None)
    if total.finished < size:
        raise KeyboardInterrupt

    pilot = batch.summarise(total).headline()
    gap = pilot.unknown_share
    if gap / 2 >= half_width:
        raise InputError(
            f"{spelled('precision', half_width)} is out of reach: {gap:.2%} of a pilot's"
            f" {size:,} deals stayed unknown, and no number of deals closes that gap."
            f" Give a larger {spelled('budget')}"
        )
    if gap:  # the run may leave more unknown than the pilot did
        gap = min(rate(round(gap * size), size).high or 0, gap / 2 + half_width)
    deviations = [*map(_deviation_of_share, pilot.shares), *map(_deviation_of_mean, pilot.means)]
    per_unit = Z / (half_width - gap / 2)
    count = (per_unit * max(deviations)) ** 2 + per_unit * sqrt(pilot.padding)
    return max(FEWEST_DEALS, ceil(count))


def shortfall(half_width: float, headline: Headline) -> list[str]:
    """A note on why a run has missed the half-width, if it has."""
    reached = max(figure.half_width for figure in [*headline.shares, *headline.means])
    if reached <= half_width:
        return []
    cause = "the deals varied more than the pilot's did"
    if headline.unknown_share:
        cause = f"too many deals stayed unknown; give a larger {spelled('budget')}"
    return [f"The half-width is {reached:.2g}, not {half_width:g}: {cause}."]


# Each gives the standard deviation of one deal: the largest that the pilot leaves plausible.


def _deviation_of_share(share: Estimate) -> float:
    nearest_to_half = min(max(0.5, share.low or 0), share.high or 1)
    return sqrt(nearest_to_half * (1 - nearest_to_half))


def _deviation_of_mean(mean: Estimate) -> float:
    # Payouts have heavy tails: the standard error of their deviation is about 2 / sqrt(n) of it.
    return mean.half_width / Z * (sqrt(mean.n) + 4)
