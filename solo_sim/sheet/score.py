"""An evening's score: each game's payments by name, and the running totals."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from solo_sim.plain.settlement import Outcome, Settlement, Tariff, settle

SeatedNames = Sequence[str]  # the names in seats 1 to 4
Cents = dict[str, int]  # by name
MOST_NAMES_GROUPED = 15  # beyond which the search for the fewest payments takes too long


class ScoredGame(NamedTuple):
    number: int
    table: SeatedNames
    outcome: Outcome
    settlement: Settlement
    totals: Cents  # after this game
    note: str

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

    def add(self, table: SeatedNames, outcome: Outcome, note: str = "") -> ScoredGame:
        settlement = settle(outcome, self.tariff)
        for name, cents in zip(table, settlement.pay, strict=True):
            self.totals[name] += cents
        game = ScoredGame(
            number=len(self.games) + 1,
            table=table,
            outcome=outcome,
            settlement=settlement,
            totals=dict(self.totals),
            note=note,
        )
        self.games.append(game)
        return game


class Payment(NamedTuple):
    payer: str
    payee: str
    cents: int


def fewest_payments(totals: Cents) -> list[Payment]:
    """A group whose totals add up to zero can settle in one payment less than it has members."""
    payments = []
    for group in _most_groups({name: cents for name, cents in totals.items() if cents}):
        while any(group.values()):
            payer = min(group, key=group.__getitem__)
            payee = max(group, key=group.__getitem__)
            cents = min(-group[payer], group[payee])
            payments.append(Payment(payer, payee, cents))
            group[payer] += cents
            group[payee] -= cents
    return payments


def _most_groups(totals: Cents) -> list[Cents]:
    @cache
    def groups(names: frozenset[str]) -> list[frozenset[str]]:
        """Take the names away one by one. A group ends wherever those left add up to zero."""
        if not names:
            return []
        best = max((groups(names - {name}) for name in sorted(names)), key=len)
        if sum(totals[name] for name in names) != 0:
            return best
        return [*best, names.difference(*best)]

    if len(totals) > MOST_NAMES_GROUPED:
        return [totals]
    return [{n: totals[n] for n in totals if n in group} for group in groups(frozenset(totals))]
