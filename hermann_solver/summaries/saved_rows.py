"""The saved rows of a solver or a player, as an array for each column."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.arrays import Integers
from dealkit.stats.moments import cross_products
from dealkit.stats.paired import LOST, UNKNOWN, WON
from hermann_solver.jobs.columns import LUCK_UNITS, NO_TIMING
from hermann_solver.plain.position import PACK

Flags = NDArray[np.bool_]

UNFINISHED = -1  # in place of the cards piled


@dataclass(frozen=True)
class SavedRows(ABC):
    deals: Integers  # a position from a file has a negative number

    def __len__(self) -> int:
        return len(self.deals)

    def only(self, chosen: Integers | Flags) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    @property
    @abstractmethod
    def is_settled(self) -> Flags: ...

    @property
    @abstractmethod
    def is_interrupted(self) -> Flags: ...

    @property
    @abstractmethod
    def outcome(self) -> Sequence[Integers]:
        """The columns in which the settled rows of a deal must agree."""

    @property
    @abstractmethod
    def worth(self) -> Sequence[NDArray[Any]]:
        """Of two rows of a deal, the greater in these knows more. The first counts most."""


@dataclass(frozen=True)
class SearchRows(SavedRows):
    results: Integers  # places in RESULTS
    positions: Integers
    lengths: Integers
    budgets: Integers
    timings: Integers  # a comparison's file has one of its own
    seconds: NDArray[np.float64]

    @classmethod
    def untimed(
        cls,
        deals: Integers,
        results: Integers,
        positions: Integers,
        lengths: Integers,
        budgets: Integers,
    ) -> Self:
        timings = np.broadcast_to(np.int64(NO_TIMING), len(deals))
        seconds = np.broadcast_to(0.0, len(deals))
        return cls(deals, results, positions, lengths, budgets, timings, seconds)

    @property
    def is_settled(self) -> Flags:
        return np.not_equal(self.results, UNKNOWN)

    @property
    def ran_out(self) -> Flags:
        return ~self.is_settled & (self.positions > 0)

    @property
    def is_interrupted(self) -> Flags:
        return ~self.is_settled & ~self.ran_out

    @property
    def outcome(self) -> Sequence[Integers]:
        return self.results, self.positions, self.lengths

    @property
    def worth(self) -> Sequence[NDArray[Any]]:
        return self.is_settled, self.ran_out, self.budgets, self.timings

    def results_within(self, budget: int) -> Integers:
        """A budget only cuts one fixed search short, so a row tells of smaller budgets too."""
        return np.where(np.minimum(self.positions, self.budgets) <= budget, self.results, UNKNOWN)

    def common_budget(self) -> int:
        """The largest at which every deal's result is known."""
        spent = self.budgets[self.ran_out]
        return int(spent.min() if len(spent) else self.budgets.max(initial=1))


@dataclass(frozen=True)
class GameRows(SavedRows):
    piled: Integers
    luck: NDArray[np.float64]  # NaN where it was not measured

    @property
    def results(self) -> Integers:
        return np.select([self.is_interrupted, self.piled == len(PACK)], [UNKNOWN, WON], LOST)

    @property
    def is_settled(self) -> Flags:
        return np.not_equal(self.piled, UNFINISHED)

    @property
    def is_interrupted(self) -> Flags:
        return ~self.is_settled

    @property
    def outcome(self) -> Sequence[Integers]:
        return [self.piled]

    @property
    def worth(self) -> Sequence[NDArray[Any]]:
        return self.is_settled, ~np.isnan(self.luck)

    @property
    def has_luck(self) -> bool:
        """Whether the luck of every finished game was measured."""
        luck = self.luck[self.is_settled]
        return len(luck) > 0 and not np.isnan(luck).any()


def luck_products(*players: GameRows) -> Integers:
    """The `cross_products` of each player's wins and luck, on the deals that all have finished."""
    finished = np.all([games.is_settled for games in players], axis=0)
    columns = []
    for games in players:
        columns.append(games.results[finished] == WON)
        columns.append(np.rint(games.luck[finished] * LUCK_UNITS))
    return cross_products(*columns)
