"""A position: where every card lies, and under which rules."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple, Self

from dealkit.cards import RANKS, SUITS, Card
from dealkit.variants import parse_variants

COLUMNS = 10
PACK = [Card(rank, suit) for suit in SUITS for rank in RANKS] * 2
STOCK_SIZES = (49, 39, 29, 19, 9, 0)
UNSEEN = Card("?", "?")

VARIANTS = {"deal": ("stuck", "any-time"), "pile": ("cards", "runs"), "kings": ("alternate", "any")}


class Rules(NamedTuple):
    deal: str = "stuck"
    pile: str = "cards"
    kings: str = "alternate"

    @classmethod
    def parse(cls, assignments: Iterable[str]) -> Self:
        return cls(**parse_variants(assignments, VARIANTS))


EVERY_RULES = [Rules(*values) for values in product(*VARIANTS.values())]


@dataclass
class Column:
    """Both lists have the buried card first."""

    down: list[Card] = field(default_factory=list)
    up: list[Card] = field(default_factory=list)


@dataclass
class Position:
    rules: Rules
    columns: list[Column]
    stock: list[Card]  # in dealing order
    pile: list[Card] = field(default_factory=list)
    aces: list[Card] = field(default_factory=list)  # the reserve, oldest first

    @property
    def is_won(self) -> bool:
        return len(self.pile) == len(PACK)

    @property
    def has_unseen_cards(self) -> bool:
        return UNSEEN in self.stock or any(UNSEEN in column.down for column in self.columns)

    @property
    def hidden_count(self) -> int:
        """Of the cards that lie face down or in the stock."""
        return len(self.stock) + sum(len(column.down) for column in self.columns)

    def unseen_cards(self) -> list[Card]:
        """The cards that lie wherever this position has `UNSEEN`, in the order of the pack."""
        in_columns = [card for column in self.columns for card in column.down + column.up]
        placed = Counter(in_columns + self.stock + self.pile + self.aces)
        return list((Counter(PACK) - placed).elements())

    def copy(self) -> Self:
        return replace(
            self,
            columns=[Column(column.down.copy(), column.up.copy()) for column in self.columns],
            stock=self.stock.copy(),
            pile=self.pile.copy(),
            aces=self.aces.copy(),
        )

    def as_seen(self) -> Self:
        """What a player at the table knows of this position."""
        seen = self.copy()
        for cards in (seen.stock, *(column.down for column in seen.columns)):
            cards[:] = [UNSEEN] * len(cards)
        return seen
