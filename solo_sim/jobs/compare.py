"""The job of `compare`, and its columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dealkit.arguments import as_unicode
from dealkit.batch.job import Needs
from dealkit.batch.rows import Arrays, Rows, interleaved
from dealkit.batch.settings import Settings
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records
from dealkit.system.threads import Stop
from solo_sim.compiled.outcomes import PAY_COLUMNS
from solo_sim.jobs.columns import hand_columns, moves_column
from solo_sim.jobs.duplicate_tally import duplicate_tally
from solo_sim.jobs.tallies import TallyJob
from solo_sim.plain.cards import SEATS
from solo_sim.players.duplicate import Duplicate
from solo_sim.players.styles import Player


@dataclass(frozen=True, kw_only=True)
class CompareJob(TallyJob):
    command = "solo compare"

    entries: Sequence[Player]
    field: Player

    @property
    def names(self) -> list[str]:
        return [as_unicode(entry.name) for entry in self.entries]

    @cached_property
    def needs(self) -> Needs:
        games_in_a_deal = len(self.entries) * len(SEATS)
        return self._needs_for([*self.entries, self.field], games_in_a_deal)

    def choices(self) -> Settings:
        everyone = [*self.entries, self.field]
        return self.conditions.settings(everyone, players=self.names, field=self.field.name)

    def empty_tally(self) -> Integers:
        return duplicate_tally([np.zeros(0, np.int64) for _ in self.entries])

    def play(self, deals: Integers, stop: Stop) -> tuple[Integers, Rows | None]:
        results = [duplicate.play(deals, stop) for duplicate in self._duplicates]
        pays = list(map(Duplicate.pays, self._duplicates, results))
        tally = duplicate_tally([by_seat.sum(axis=0) for by_seat in pays])
        if not self.with_rows:
            return tally, None
        hands = hand_columns(deals, self.conditions) if self.with_hands else {}
        by_entry = [
            self._rows(deals, name, own_pays, own_results, hands)
            for name, own_pays, own_results in zip(self.names, pays, results, strict=True)
        ]
        return tally, {name: interleaved([own[name] for own in by_entry]) for name in by_entry[0]}

    def _rows(
        self, deals: Integers, name: str, pays: Integers, results: Records, hands: Arrays
    ) -> Arrays:
        rows = {
            "deal": deals,
            "name": np.full(len(deals), name, object),
            "pay": pays.mean(axis=0),
            **dict(zip(PAY_COLUMNS, pays, strict=True)),
            **hands,
        }
        if self.with_moves:
            for seat, in_seat in zip(SEATS, results, strict=True):
                rows[f"moves_{seat}"] = moves_column(in_seat)
        return rows

    @cached_property
    def _duplicates(self) -> list[Duplicate]:
        return [Duplicate(entry, self.field, self.conditions) for entry in self.entries]
