"""Which games four players have played, and what those paid."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dealkit.batch.summary import Figures, FigureTable, Headline, Total
from dealkit.jit.arrays import Integers
from dealkit.stats.intervals import Estimate, as_json, mean
from solo_sim.compiled.outcomes import CELLS, gain_range
from solo_sim.jobs.columns import HAND_COLUMNS
from solo_sim.jobs.simulate import BID_GAMES
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import GAMES, Tariff
from solo_sim.summaries.figures import ALL, Group, figures_of


class Simulation(NamedTuple):
    deals: int
    players: Sequence[str]
    groups: dict[Group, Figures]
    seats: list[Estimate]  # each one's pay
    single_row: Mapping[str, Any]  # empty unless one deal was played, and its row was made

    @property
    def hands(self) -> list[str]:
        return [self.single_row[name] for name in HAND_COLUMNS if name in self.single_row]

    def table(self) -> FigureTable:
        pays = [
            ((ALL, ALL, seat), {"pay": pay}) for seat, pay in zip(SEATS, self.seats, strict=True)
        ]
        return FigureTable(["game", "trumps", "seat"], [*self.groups.items(), *pays])

    def as_json(self) -> dict[str, object]:
        result: dict[str, object] = {
            "deals": self.deals,
            "games": {game: as_json(self.groups[game, ALL, ALL]) for game in GAMES},
            "seats": [pay.as_json() for pay in self.seats],
        }
        if self.hands:
            result["hands"] = self.hands
        if "moves" in self.single_row:
            result["moves"] = self.single_row["moves"]
        return result

    def headline(self) -> Headline:
        return Headline(means=self.seats)


def summarise(total: Total[Integers], players: Sequence[str], tariff: Tariff) -> Simulation:
    figures = figures_of(total.tally[:CELLS], tariff)
    gains = total.tally[CELLS:].reshape(len(BID_GAMES), -1)
    for game, gain in zip(BID_GAMES, gains, strict=True):
        figures.groups[game, ALL, ALL]["gain_over_passing"] = mean(*gain).within(
            *gain_range(tariff)
        )
    single_row = total.listed_rows[0] if total.listed_rows else {}
    return Simulation(total.finished, players, figures.groups, figures.seats, single_row)
