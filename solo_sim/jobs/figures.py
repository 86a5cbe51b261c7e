"""Frequencies, win rates and payouts, from a count of each way in which a game can end."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dealkit.cards import SUITS
from dealkit.jit.kernel import Integers
from dealkit.stats.intervals import Estimate, exact, mean, rate
from dealkit.stats.moments import counted_moments
from solo_sim.compiled.outcomes import PAY_COLUMNS, describe_cells, pay_range
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import GAMES, Tariff

ALL = "all"
Group = tuple[str, str, int | str]  # the game, the trumps and the declarer's seat
Statistics = dict[str, Estimate]


class Figures(NamedTuple):
    groups: dict[Group, Statistics]
    seats: list[Estimate]  # each one's pay
    counts: Integers  # this and the next are by the cells that came up
    declarer_pay: Integers


def figures_of(tally: Integers, tariff: Tariff) -> Figures:
    seen = np.union1d(np.flatnonzero(tally), [0])  # never none
    cells, counts = describe_cells(seen.tolist(), tariff), tally[seen].astype(np.int64)
    game, trumps, declarer = (cells[name].to_numpy() for name in ("game", "trumps", "declarer"))
    declarer_pay = cells[PAY_COLUMNS].to_numpy()[np.arange(len(cells)), declarer - 1]
    events, deals = _events(cells), int(counts.sum())
    groups = {}
    every_seat: list[int | str] = [ALL, *SEATS]
    for group in product([ALL, *GAMES], [ALL, *SUITS], every_seat):
        if group[0] == "question" and group[1] not in (ALL, "H"):
            continue
        within = counts
        for column, wanted in zip((game, trumps, declarer), group, strict=True):
            within = within if wanted == ALL else within * (column == wanted)
        games = int(within.sum())
        groups[group] = {
            "count": exact(games, deals),
            "frequency": rate(games, deals),
            "declarer_pay": _mean_pay(declarer_pay, within, tariff),
            **{name: rate(int(within[event].sum()), games) for name, event in events.items()},
        }
    seats = [_mean_pay(cells[column].to_numpy(), counts, tariff) for column in PAY_COLUMNS]
    return Figures(groups, seats, counts, declarer_pay)


def _events(cells: pd.DataFrame) -> dict[str, NDArray[np.bool_]]:
    won = cells["won"] == 1
    events = {"win_rate": won, "matadors": cells["matadors"] == 1}
    for side, side_won in (("declarers", won), ("defenders", ~won)):
        ending = cells["ending"].where(cells["ending_by"] == side)
        first, tou = ending == "first", ending == "tou"
        events[f"first_by_{side}"] = first
        events[f"tou_by_{side}_made"] = tou & side_won
        events[f"tou_by_{side}_failed"] = tou & ~side_won
    return {name: event.to_numpy() for name, event in events.items()}


def _mean_pay(pays: Integers, counts: Integers, tariff: Tariff) -> Estimate:
    return mean(*counted_moments(pays, counts)).within(*pay_range(tariff))
