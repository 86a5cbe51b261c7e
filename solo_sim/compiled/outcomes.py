"""Every way in which a game can end, as the cells of one array.

A run only counts how often each cell comes up. Frequencies and payouts all follow from that count,
exactly, in memory that does not grow.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dealkit.cards import SUITS
from dealkit.jit.arrays import Integers
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import ENDINGS, GAMES, Outcome, Tariff, settle

AXES: dict[str, Sequence[object]] = {
    "game": GAMES,
    "declarer": SEATS,
    "partner": SEATS,  # the declarer's own seat stands for none
    "trumps": tuple(SUITS),
    "ending": ENDINGS,
    "ending_by": ("defenders", "declarers"),
    "won": (0, 1),
    "matadors": (0, 1),
}
SHAPE = tuple(len(labels) for labels in AXES.values())
CELLS = int(np.prod(SHAPE))
PAY_COLUMNS = [f"pay_{seat}" for seat in SEATS]


@cache
def by_cell(axis: str) -> NDArray[Any]:
    """Each cell's label on this axis."""
    places = np.indices(SHAPE)[list(AXES).index(axis)].ravel()
    return np.take(np.array(AXES[axis]), np.asarray(places, np.intp))


def payments(tariff: Tariff) -> Integers:
    """The cents of each cell, by seat."""
    return _payments(tuple(tariff.items()))


def pay_range(tariff: Tariff) -> tuple[int, int]:
    """The least and the most that a seat can get in one game."""
    return int(payments(tariff).min()), int(payments(tariff).max())


def gain_range(tariff: Tariff) -> tuple[int, int]:
    """The least and the most by which a seat's pay can differ between two games."""
    least, most = pay_range(tariff)
    return least - most, most - least


@cache
def _payments(tariff: tuple[tuple[str, int], ...]) -> Integers:
    prices = dict(tariff)
    columns = (by_cell(field).tolist() for field in Outcome._fields)
    outcomes = list(map(Outcome, *columns))
    pays = {outcome: settle(outcome, prices).pay for outcome in set(outcomes)}
    return np.array([pays[outcome] for outcome in outcomes], np.int64)
