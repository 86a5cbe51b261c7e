"""Every way in which a game can end, as the cells of one array.

A run only counts how often each cell comes up. Frequencies and payouts all follow from that count,
exactly, in memory that does not grow.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from dealkit.cards import SUITS
from dealkit.jit.kernel import Integers, inline
from solo_sim.compiled.game import Game, declarers_won
from solo_sim.compiled.public_state import PLAIN_ENDING, TRICKS_TO_WIN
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


@inline
def cell_of(game: Game) -> int:
    """The cell in which a finished game is counted."""
    public = game["public"]
    coordinates = (
        public["game"],
        public["declarer"],
        game["partner"],
        public["trumps"],
        public["ending"],
        int((public["ending"] != PLAIN_ENDING) & (game["tricks"] >= TRICKS_TO_WIN)),
        int(declarers_won(game)),
        game["matadors"],
    )
    cell = 0
    for axis in range(len(SHAPE)):
        cell = cell * SHAPE[axis] + coordinates[axis]
    return cell


def describe_cells(cells: Iterable[int], tariff: Tariff) -> pd.DataFrame:
    """A row for each cell, with its payments."""
    rows = {}
    for cell in cells:
        places = map(int, np.unravel_index(cell, SHAPE))
        row: dict[str, Any] = {
            axis: labels[place] for (axis, labels), place in zip(AXES.items(), places, strict=True)
        }
        if row["game"] == "solo":
            row["partner"] = None
        if row["ending"] == "plain":
            row["ending_by"] = None
        pay = settle(Outcome(*(row[field] for field in Outcome._fields)), tariff).pay
        rows[cell] = row | dict(zip(PAY_COLUMNS, pay, strict=True))
    return pd.DataFrame.from_dict(rows, orient="index").astype({"partner": "Int64"})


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
    return np.array(describe_cells(range(CELLS), dict(tariff))[PAY_COLUMNS], np.int64, order="C")
