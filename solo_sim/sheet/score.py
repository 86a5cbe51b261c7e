"""An evening's score: each game's payments by name, and the running totals."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from solo_sim.plain.settlement import Outcome, Settlement, Tariff, settle

Table = Sequence[str]  # the names in seats 1 to 4
Cents = dict[str, int]  # by name


class ScoredGame(NamedTuple):
    number: int
    table: Table
    outcome: Outcome
    settlement: Settlement
    totals: Cents  # after this game

    @property
    def declarer(self) -> str:
        return self.table[self.outcome.declarer - 1]

    @property
    def partner(self) -> str | None:
        return self.table[self.outcome.partner - 1] if self.outcome.partner else None

    def by_name(self, by_seat: Sequence[int]) -> Cents:
        return dict(zip(self.table, by_seat, strict=True))


class Score:
    def __init__(self, names: Iterable[str], tariff: Tariff) -> None:
        self.tariff = tariff
        self.totals: Cents = dict.fromkeys(names, 0)
        self.games: list[ScoredGame] = []

    def add(self, table: Table, outcome: Outcome) -> ScoredGame:
        settlement = settle(outcome, self.tariff)
        for name, cents in zip(table, settlement.pay, strict=True):
            self.totals[name] += cents
        game = ScoredGame(len(self.games) + 1, table, outcome, settlement, dict(self.totals))
        self.games.append(game)
        return game
