"""What another rule or price changes: each seat's pay, and how often each game is played."""

from collections.abc import Sequence
from typing import NamedTuple

from dealkit.batch.summary import FigureTable, Headline
from dealkit.jit.arrays import Integers
from dealkit.stats.changes import largest_changes, mean_difference, padding_for
from dealkit.stats.intervals import Estimate, as_json
from dealkit.stats.paired import PairedWins
from dealkit.stats.significance import p_of_no_difference
from dealkit.stats.verdicts import Measure, Pair
from solo_sim.jobs.change_tally import ChangeSums
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import GAMES
from solo_sim.summaries.figures import ALL, PLURALS


class Change(NamedTuple):
    """A later value less the first."""

    games: dict[str, PairedWins]  # a win is a deal in which that game is played
    pay: list[Estimate]  # by seat
    padding: float

    @property
    def frequency(self) -> dict[str, Estimate]:
        return {game: deals.difference() for game, deals in self.games.items()}

    def table(self) -> FigureTable:
        frequencies = [
            ((game, ALL, ALL), {"frequency_difference": gap})
            for game, gap in self.frequency.items()
        ]
        pays = [
            ((ALL, ALL, seat), {"pay_difference": gap})
            for seat, gap in zip(SEATS, self.pay, strict=True)
        ]
        return FigureTable(["game", "trumps", "seat"], [*frequencies, *pays])

    def as_json(self) -> dict[str, object]:
        return {"frequency": as_json(self.frequency), "pay": [gap.as_json() for gap in self.pay]}

    def headline(self) -> Headline:
        return Headline(means=self.pay, padding=self.padding)


def change_of(tally: Integers, later: Sequence[Estimate], first: Sequence[Estimate]) -> Change:
    """`later` and `first` have each seat's pay in those runs."""
    sums = ChangeSums.of(tally)
    deals = sums.pay[0].n
    counts = zip(GAMES, sums.only_a, sums.only_b, strict=True)
    games = {game: PairedWins(deals, only_a, only_b) for game, only_a, only_b in counts}
    paddings = list(map(padding_for, later, first))
    return Change(games, list(map(mean_difference, sums.pay, paddings)), max(paddings))


def answer(labels: Sequence[str], changes: Sequence[Change]) -> list[str]:
    first, *later = labels
    pays, frequencies = [], []
    for label, change in zip(later, changes, strict=True):
        for seat, gap in zip(SEATS, change.pay, strict=True):
            lead = f"seat {seat} gets {{size}} a deal more with {{better}} than with {{worse}}"
            measure = Measure(lead + "{interval}", " cents")
            pays.append(Pair(label, first, gap, p_of_no_difference(gap), measure))
        for game, deals in change.games.items():
            lead = f"with {{better}}, {{size}} more deals are {PLURALS[game]} than with {{worse}}"
            measure = Measure(lead + "{interval}", " points", 100)
            frequencies.append(deals.tested(label, first, measure))
    return largest_changes(pays, frequencies)
