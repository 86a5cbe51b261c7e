"""The sums behind the differences between two runs on the same deals."""

from typing import NamedTuple

import numpy as np

from dealkit.batch.varied import Tallies, VariedTally
from dealkit.jit.arrays import Integers
from dealkit.stats.moments import Moments, counted_moments
from solo_sim.compiled.outcomes import CELLS, by_cell, payments
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import GAMES, Tariff

VARIED = "solo simulate --vary"  # the command of such a run in a store
CHANGE_SIZE = len(SEATS) * len(Moments._fields) + 2 * len(GAMES)


class ChangeSums(NamedTuple):
    pay: list[Moments]  # by seat, of A's less B's
    only_a: list[int]  # by game, the deals in which only A played it
    only_b: list[int]

    @classmethod
    def of(cls, tally: Integers) -> "ChangeSums":
        pay, games = np.split(tally, [-2 * len(GAMES)])
        only_a, only_b = games.reshape(2, -1).tolist()
        return cls([Moments(*sums) for sums in pay.reshape(len(SEATS), -1)], only_a, only_b)


def change_tally(
    cells_a: Integers, tariff_a: Tariff, cells_b: Integers, tariff_b: Tariff
) -> Integers:
    """From each deal's cell in either run."""
    both, counts = np.unique(cells_a.astype(np.int32) * CELLS + cells_b, return_counts=True)
    a, b = np.divmod(both, CELLS)
    gaps = payments(tariff_a)[a] - payments(tariff_b)[b]
    sums = [number for of_seat in gaps.T for number in counted_moments(of_seat, counts)]
    games_a, games_b = by_cell("game")[a], by_cell("game")[b]
    for games in games_a, games_b:
        sums += [int(counts[(games == game) & (games_a != games_b)].sum()) for game in GAMES]
    return np.array(sums, object)


def parts_of(tally: Integers, values: int) -> VariedTally:
    """Of a tally that has each value's own, and then each later one's `change_tally`."""
    runs, changes = np.split(tally, [len(tally) - CHANGE_SIZE * (values - 1)])
    return VariedTally(Tallies(np.split(runs, values)), Tallies(np.split(changes, values - 1)))
