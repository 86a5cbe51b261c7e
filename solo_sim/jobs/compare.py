"""Duplicate play: each entry sits in every seat of the same deals, against three of the field."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd

from dealkit.arguments import as_unicode
from dealkit.batch.job import Chunk, Settings, Summary, tidy_table
from dealkit.jit.kernel import Integers
from dealkit.prose import counted
from dealkit.stats.formatting import format_estimate, format_table
from dealkit.stats.intervals import Estimate, mean
from dealkit.stats.moments import Moments, moments
from dealkit.stats.significance import p_of_no_difference
from dealkit.stats.verdicts import Measure, Pair, corrected
from dealkit.system.threads import Stop, map_chunks, usable_cores
from solo_sim.compiled.notation import written_moves
from solo_sim.compiled.outcomes import PAY_COLUMNS, gain_range, pay_range
from solo_sim.jobs.simulate import paragraph
from solo_sim.jobs.tallies import TallyJob, TallyTask, hand_columns
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import Tariff
from solo_sim.players.names import caveats
from solo_sim.players.seating import House, Seating
from solo_sim.players.simulation import simulate
from solo_sim.players.styles import Player

PAY = Measure("{better} takes {size} cents a deal more than {worse}{interval}")


def duplicate_tally(totals: Sequence[Integers]) -> Integers:
    """The moments of each entry's pay over its four seats of a deal, then of each pair's gap."""
    gaps = [a - b for a, b in combinations(totals, 2)]
    return np.array([moments(cents) for cents in [*totals, *gaps]], object)


def duplicate_figures(
    names: Sequence[str], tally: Integers, tariff: Tariff
) -> tuple[list[tuple[str, Estimate]], list[tuple[tuple[str, str], Estimate]]]:
    figures = [mean(*sums).scaled(1 / len(SEATS)) for sums in tally]
    pays = [figure.within(*pay_range(tariff)) for figure in figures[: len(names)]]
    gaps = [figure.within(*gain_range(tariff)) for figure in figures[len(names) :]]
    pairs = combinations(names, 2)
    return list(zip(names, pays, strict=True)), list(zip(pairs, gaps, strict=True))


def tested(gaps: Sequence[tuple[tuple[str, str], Estimate]]) -> list[Pair]:
    return corrected([Pair(a, b, gap, p_of_no_difference(gap), PAY) for (a, b), gap in gaps])


@dataclass(frozen=True)
class CompareJob(TallyJob):
    command = "solo compare"

    entries: Sequence[Player]
    field: Player
    house: House
    with_rows: bool = False
    with_moves: bool = False
    with_hands: bool = False

    @property
    def names(self) -> list[str]:
        return [as_unicode(entry.name) for entry in self.entries]

    @property
    def everyone(self) -> Sequence[Player]:
        return [*self.entries, self.field]

    @property
    def choices(self) -> Settings:
        return self.house.settings(self.everyone, players=self.names, field=self.field.name)

    @property
    def largest_chunk(self) -> int:
        return max(super().largest_chunk // (len(self.entries) * len(SEATS)), 1)

    @property
    def empty_tally(self) -> Integers:
        return np.zeros(
            (len(self.entries) + comb(len(self.entries), 2), len(Moments._fields)), object
        )

    def play(self, deals: Integers, stop: Stop) -> tuple[Integers, pd.DataFrame | None]:
        games = np.array(
            [[simulate(deals, seating, stop) for seating in row] for row in self._seatings]
        )
        pays = self.house.payments[games["cell"], np.arange(len(SEATS))[:, None]]
        rows = None
        if self.with_rows:
            rows = pd.DataFrame(pays.transpose(2, 0, 1).reshape(-1, len(SEATS)), None, PAY_COLUMNS)
            rows.insert(0, "pay", rows.mean(axis=1))
            rows.insert(0, "name", self.names * len(deals))
            rows.insert(0, "deal", deals.repeat(len(self.entries)))
            for name, hands in (hand_columns(deals, self.house) if self.with_hands else {}).items():
                rows[name] = np.repeat(np.array(hands, object), len(self.entries))
            for seat in SEATS if self.with_moves else ():
                in_seat = games[:, seat - 1].T.ravel()
                rows[f"moves_{seat}"] = [" ".join(written_moves(game)) for game in in_seat]
        return duplicate_tally(list(pays.sum(axis=1))), rows

    def summarise(self, total: Chunk) -> Summary:
        entries, pairs = duplicate_figures(self.names, total.tally, self.house.tariff)
        figures = [figure for _, figure in [*entries, *pairs]]
        notes = caveats(self.everyone, self.house.rules, self.house.tariff)
        notes += self.house.premise.in_words()
        json: dict[str, object] = {
            "deals": total.finished,
            "entries": [{"name": name, "pay": pay.as_json()} for name, pay in entries],
            "pairs": [{"a": a, "b": b, "difference": gap.as_json()} for (a, b), gap in pairs],
            "notes": notes,
        }
        tidy: list[Sequence[object]] = [(name, None, "pay", *pay) for name, pay in entries]
        tidy += [(a, b, "difference", *gap) for (a, b), gap in pairs]
        text = [
            f"Solo, {counted(total.finished, 'deal')}, each entry in every seat against three of"
            f" {self.field.name}.\nBrackets hold 95% intervals, with the deal as the unit.",
            _table("Entry", entries),
            *[_table("A less B", [(f"{a} less {b}", gap) for (a, b), gap in pairs])] * bool(pairs),
        ]
        return Summary(
            "\n\n".join([*text, *map(paragraph, notes)]),
            json,
            tidy_table(["name", "other"], tidy),
            figures,
        )

    @cached_property
    def _seatings(self) -> list[list[Seating]]:
        def seating(entry: Player, seat: int) -> Seating:
            return Seating([entry if at == seat else self.field for at in SEATS], self.house)

        return [[seating(entry, seat) for seat in SEATS] for entry in self.entries]


def _table(heading: str, figures: Sequence[tuple[str, Estimate]]) -> str:
    rows = ((label, format_estimate(figure, digits=3)) for label, figure in figures)
    return format_table([heading, "Cents a deal"], rows)


def duplicate_pay(
    player: Player, field: Player, deals: range, house: House | None = None, jobs: int | None = None
) -> Estimate:
    """The player's cents a deal. The field's own are 0, so this is also its gain over them."""
    job = CompareJob([player], field, house or House())
    chunks = map_chunks(
        lambda some, stop: job.perform(TallyTask(some), stop),
        deals,
        job.largest_chunk,
        jobs or usable_cores(),
    )
    return mean(*np.sum([chunk.tally[0] for _, chunk in chunks], axis=0)).scaled(1 / len(SEATS))
