"""How a player has fared."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from dealkit.batch.summary import Figures, FigureTable, Headline, Total
from dealkit.jit.arrays import Integers
from dealkit.stats.control_variates import control_of_wins
from dealkit.stats.intervals import Estimate, as_json, bracketed_rate, exact, mean, rate, withheld
from dealkit.stats.moments import counted_moments
from hermann_solver.jobs.tallies import PlayersTally
from hermann_solver.plain.position import PACK


class Playing(NamedTuple):
    deals: int
    figures: Figures
    piled: list[int]  # the finished games, for each number of cards
    is_picked: bool
    listed_rows: Sequence[Mapping[str, Any]] | None

    def table(self) -> FigureTable:
        groups = [(["all"], self.figures)]
        for cards, count in enumerate(self.piled):
            frequency = rate(count, sum(self.piled))
            frequency = withheld(frequency) if self.is_picked else frequency
            groups.append(([str(cards)], {"frequency": frequency}))
        return FigureTable(["piled"], groups)

    def as_json(self) -> dict[str, object]:
        result = {"deals": self.deals, **as_json(self.figures), "piled": self.piled}
        if self.listed_rows:
            result["results"] = self.listed_rows
        return result

    def headline(self) -> Headline:
        if "adjusted_win_rate" in self.figures:
            return Headline(means=[self.figures["adjusted_win_rate"]])
        return Headline(shares=[self.figures["win_rate"]])


def summarise(total: Total[PlayersTally], is_picked: bool, removes_luck: bool) -> Playing:
    [piled] = total.tally.piled
    won = int(piled[len(PACK)])
    rates = {
        "win_rate": bracketed_rate(won, total.unfinished, total.begun),
        "mean_piled": mean_piled(piled),
    }
    if removes_luck:
        control = control_of_wins(total.tally.luck)
        rates["adjusted_win_rate"] = bracketed_rate(won, total.unfinished, total.begun, control)
    if is_picked:
        rates = {name: withheld(figure) for name, figure in rates.items()}
    figures = {"won": exact(won, total.begun), **rates}
    return Playing(total.begun, figures, piled.tolist(), is_picked, total.listed_rows)


def mean_piled(games_by_cards: Integers) -> Estimate:
    cards = np.arange(len(games_by_cards))
    return mean(*counted_moments(cards, games_by_cards)).within(0, len(PACK))
