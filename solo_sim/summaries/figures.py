"""Frequencies, win rates and payouts, from a count of each way in which a game can end."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.batch.summary import Figures
from dealkit.cards import SUITS
from dealkit.jit.arrays import Integers
from dealkit.stats.intervals import Estimate, exact, mean, rate
from dealkit.stats.moments import counted_moments
from solo_sim.compiled.outcomes import by_cell, pay_range, payments
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import GAMES, Tariff

ALL = "all"
PLURALS = {"question": "Questions", "solo": "Solos", "verscheih": "Verscheih", "large": "Large"}
Group = tuple[str, str, int | str]  # the game, the trumps and the declarer's seat


class GameFigures(NamedTuple):
    groups: dict[Group, Figures]
    seats: list[Estimate]  # each one's pay
    payouts: dict[int, int]  # the games by the declarer's cents


def figures_of(tally: Integers, tariff: Tariff) -> GameFigures:
    cells = np.flatnonzero(tally)
    counts = tally[cells].astype(np.int64)
    pays = payments(tariff)[cells]
    declarer_pay = pays[np.arange(len(cells)), by_cell("declarer")[cells] - 1]
    events = _events(cells)
    deals = int(counts.sum())
    groups = {}
    every_seat: list[int | str] = [ALL, *SEATS]
    for group in product([ALL, *GAMES], [ALL, *SUITS], every_seat):
        if group[0] == "question" and group[1] not in (ALL, "H"):
            continue
        within = counts
        for axis, wanted in zip(("game", "trumps", "declarer"), group, strict=True):
            if wanted != ALL:
                within = np.where(by_cell(axis)[cells] == wanted, within, 0)
        games = int(within.sum())
        groups[group] = {
            "count": exact(games, deals),
            "frequency": rate(games, deals),
            "declarer_pay": _mean_pay(declarer_pay, within, tariff),
            **{name: rate(int(within[event].sum()), games) for name, event in events.items()},
        }
    seats = [_mean_pay(of_seat, counts, tariff) for of_seat in pays.T]
    sums = sorted(set(declarer_pay.tolist()))
    payouts = {cents: int(counts[declarer_pay == cents].sum()) for cents in sums}
    return GameFigures(groups, seats, payouts)


def _events(cells: Integers) -> dict[str, NDArray[np.bool_]]:
    won = by_cell("won")[cells] == 1
    ending = by_cell("ending")[cells]
    events = {"win_rate": won, "matadors": by_cell("matadors")[cells] == 1}
    for side, side_won in (("declarers", won), ("defenders", ~won)):
        by_side = by_cell("ending_by")[cells] == side
        tou = by_side & (ending == "tou")
        events[f"first_by_{side}"] = by_side & (ending == "first")
        events[f"tou_by_{side}_made"] = tou & side_won
        events[f"tou_by_{side}_failed"] = tou & ~side_won
    return events


def _mean_pay(pays: Integers, counts: Integers, tariff: Tariff) -> Estimate:
    return mean(*counted_moments(pays, counts)).within(*pay_range(tariff))
