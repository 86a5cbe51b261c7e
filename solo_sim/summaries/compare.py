"""What each player has taken in duplicate play."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from dealkit.batch.summary import FigureTable, Headline
from dealkit.jit.arrays import Integers
from dealkit.stats.intervals import Estimate, mean
from dealkit.stats.significance import p_of_no_difference
from dealkit.stats.verdicts import Measure, Pair, corrected
from solo_sim.compiled.outcomes import gain_range, pay_range
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import Tariff

PAY = Measure("{better} takes {size} a deal more than {worse}{interval}", " cents")


class Comparison(NamedTuple):
    deals: int
    field: str
    entries: list[tuple[str, Estimate]]  # each one's pay
    pairs: list[Pair]

    def table(self) -> FigureTable:
        pays = [((name, None), {"pay": pay}) for name, pay in self.entries]
        gaps = [((pair.a, pair.b), {"difference": pair.difference}) for pair in self.pairs]
        return FigureTable(["name", "other"], [*pays, *gaps])

    def as_json(self) -> dict[str, object]:
        return {
            "deals": self.deals,
            "entries": [{"name": name, "pay": pay.as_json()} for name, pay in self.entries],
            "pairs": [
                {"a": pair.a, "b": pair.b, "difference": pair.difference.as_json(), "p": pair.p}
                for pair in self.pairs
            ],
        }

    def headline(self) -> Headline:
        pays = [pay for _, pay in self.entries]
        return Headline(means=pays + [pair.difference for pair in self.pairs])


def summarise(tally: Integers, names: Sequence[str], field: str, tariff: Tariff) -> Comparison:
    """From a `duplicate_tally`."""
    figures = [mean(*sums).scaled(1 / len(SEATS)) for sums in tally]
    pays = [figure.within(*pay_range(tariff)) for figure in figures[: len(names)]]
    gaps = [figure.within(*gain_range(tariff)) for figure in figures[len(names) :]]
    pairs = [
        Pair(a, b, gap, p_of_no_difference(gap), PAY)
        for (a, b), gap in zip(combinations(names, 2), gaps, strict=True)
    ]
    return Comparison(pays[0].n, field, list(zip(names, pays, strict=True)), corrected(pairs))
