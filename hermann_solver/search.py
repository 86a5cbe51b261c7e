"""What all searches have in common: they advance in steps, between which they can be stopped."""

from abc import ABC, abstractmethod
from typing import ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.arrays import Integers
from dealkit.system.memory import require_memory
from hermann_solver.compiled.moves import MOST_MOVES

T = TypeVar("T", bound=np.generic)

# What a kernel reports. Only a complete search is EXHAUSTED; a narrow one merely GAVE_UP.
PAUSED, WON, EXHAUSTED, GAVE_UP, OUT_OF_BUDGET = range(5)
Status = int

NO_LIMIT = 1 << 62
FIRST_ROOM = 1 << 13


class Search(ABC):
    """One fixed search. Pauses and the budget only cut it short, and never change its course."""

    @property
    @abstractmethod
    def positions(self) -> int:
        """How many positions it has stored or evaluated."""

    @abstractmethod
    def advance(self, pause_at: int, budget: int) -> Status:
        """Search until there are at least `pause_at` positions, and never more than `budget`."""

    @abstractmethod
    def line(self) -> Integers:
        """The moves of the solution, once it has won."""


class GrowingSearch(Search):
    """A search that keeps every position, and takes memory as it needs it."""

    bytes_for_a_position: ClassVar[int]

    def __init__(self) -> None:
        self.room = FIRST_ROOM
        self._status = PAUSED

    @abstractmethod
    def _step(self, pause_at: int, budget: int) -> Status:
        """Run the kernel, which may overshoot `pause_at` by the moves of one position."""

    @abstractmethod
    def _make_room(self, positions: int) -> None: ...

    def advance(self, pause_at: int, budget: int) -> Status:
        """Raises InputError if the memory runs out."""
        # The budget ends a search in the middle of a position, so only a paused one can go on.
        while self._status == PAUSED:
            self._status = self._step(min(pause_at, self.room - MOST_MOVES), budget)
            if self._status != PAUSED or self.positions >= pause_at:
                break
            self.room = self._next_room(budget + 2 * MOST_MOVES)
            require_memory(self.room * self.bytes_for_a_position)
            self._make_room(self.room)
        return self._status

    def _next_room(self, most: int) -> int:
        """Halving the most that it can need keeps the last copy, and so the peak, small."""
        while most > 3 * self.positions:
            most //= 2
        return most


def enlarged(records: NDArray[T], used: int, size: int) -> NDArray[T]:
    """A longer copy. The system provides its unused part only when that is first written."""
    larger = np.empty(size, records.dtype)
    larger[:used].view(np.uint8)[:] = records[:used].view(np.uint8)
    return larger
