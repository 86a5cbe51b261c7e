"""The sums when a rule varies: each entry's own, and each later one's with the first."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dealkit.batch.rows import Arrays
from dealkit.batch.varied import Tallies, VariedTally
from dealkit.jit.arrays import Integers
from dealkit.stats.moments import Moments, moments
from hermann_solver.jobs.tallies import tally_players, tally_solvers


class GamesChange(NamedTuple):
    results: Integers  # the `cross_table`
    luck: Integers  # as in a `PlayersTally`
    piled: Moments  # of the differences


def tally_varied_solvers(entries: Sequence[Arrays]) -> VariedTally:
    return _tally_varied(entries, tally_solvers, _searches_change)


def tally_varied_players(entries: Sequence[Arrays]) -> VariedTally:
    return _tally_varied(entries, tally_players, _games_change)


def _tally_varied(
    entries: Sequence[Arrays],
    alone: Callable[[Sequence[Arrays]], object],
    paired: Callable[[Arrays, Arrays], object],
) -> VariedTally:
    return VariedTally(
        Tallies(alone([rows]) for rows in entries),
        Tallies(paired(rows, entries[0]) for rows in entries[1:]),
    )


def _searches_change(later: Arrays, first: Arrays) -> Integers:
    results: Integers = tally_solvers([later, first]).contest.results[0, 1]
    return results


def _games_change(later: Arrays, first: Arrays) -> GamesChange:
    both = tally_players([later, first])
    piled = moments(later["piled"] - first["piled"])
    return GamesChange(both.contest.results[0, 1], both.luck, piled)
