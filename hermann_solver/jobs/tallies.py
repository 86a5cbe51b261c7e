"""The sums that a summary needs, from the rows of each entry on the same deals."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.batch.rows import Arrays
from dealkit.jit.arrays import Integers
from dealkit.stats.moments import cross_products, moments
from dealkit.stats.paired import LOST, RESULTS, UNKNOWN, WON, cross_table
from dealkit.stats.ratios import PairedEfforts
from hermann_solver.jobs.columns import LUCK_UNITS, NO_TIMING, TIMING
from hermann_solver.plain.position import PACK

MICROSECONDS = 10**6
MOST_DEALS_NAMED = 10


class Contest(NamedTuple):
    """What solvers and players have alike."""

    results: Integers  # for every two entries, their `cross_table`
    microseconds: Integers  # this and the next are `moments` by entry
    lengths: Integers  # of its wins
    length_gaps: Integers  # for every two entries, the `moments` on the deals that both won


class FirstDeals(list[object]):
    """No more of them than a note would name."""

    def __add__(self, others: list[object]) -> "FirstDeals":  # type: ignore[override]
        return FirstDeals([*self, *others][:MOST_DEALS_NAMED])


class SolversTally(NamedTuple):
    contest: Contest
    positions: Integers  # `moments` by entry
    unknown_deals: FirstDeals  # of the first entry
    efforts: Integers  # for each pair in turn, the `PairedEfforts` of positions and of seconds


class PlayersTally(NamedTuple):
    contest: Contest
    piled: Integers  # by entry, the games for each number of cards
    luck: Integers  # the `cross_products` of the first entry's wins and luck, then the second's


def tally_solvers(entries: Sequence[Arrays]) -> SolversTally:
    results = [
        np.select([rows["result"] == name for name in RESULTS], range(len(RESULTS)))
        for rows in entries
    ]
    return SolversTally(
        _contest(entries, results),
        _moments_of_each([rows["positions"] for rows in entries]),
        FirstDeals(entries[0]["deal"][results[0] == UNKNOWN].tolist()),
        np.array([_efforts(a, b) for a, b in combinations(entries, 2)], object),
    )


def _efforts(a: Arrays, b: Arrays) -> list[PairedEfforts]:
    settled = (a["result"] != "unknown") & (b["result"] != "unknown")
    return paired_efforts(a, b, settled)


def paired_efforts(a: Arrays, b: Arrays, settled: NDArray[np.bool_]) -> list[PairedEfforts]:
    """Of positions and of seconds."""
    timed = settled & (a[TIMING] == b[TIMING]) & (a[TIMING] != NO_TIMING)
    return [
        PairedEfforts.of(a["positions"][settled].clip(1), b["positions"][settled].clip(1)),
        PairedEfforts.of(a["seconds"][timed], b["seconds"][timed]),
    ]


def tally_players(entries: Sequence[Arrays]) -> PlayersTally:
    wins_and_luck = []
    for rows in entries:
        luck = rows.get("luck", np.zeros(len(rows["won"])))
        wins_and_luck += [rows["won"], np.rint(luck * LUCK_UNITS)]
    return PlayersTally(
        _contest(entries, [np.where(rows["won"], WON, LOST) for rows in entries]),
        np.array([np.bincount(rows["piled"], minlength=len(PACK) + 1) for rows in entries]),
        cross_products(*wins_and_luck),
    )


def _contest(entries: Sequence[Arrays], results: Sequence[Integers]) -> Contest:
    microseconds = [np.rint(rows["seconds"] * MICROSECONDS).astype(np.int64) for rows in entries]
    wins = [(rows["length"], result == WON) for rows, result in zip(entries, results, strict=True)]
    length_gaps = [
        _moments_of_each([(own - rivals)[won & rival_won] for rivals, rival_won in wins])
        for own, won in wins
    ]
    return Contest(
        np.array([[cross_table(own, rivals) for rivals in results] for own in results]),
        _moments_of_each(microseconds),
        _moments_of_each([lengths[won] for lengths, won in wins]),
        np.array(length_gaps),
    )


def _moments_of_each(columns: Sequence[Integers]) -> Integers:
    return np.array(list(map(moments, columns)), object)
