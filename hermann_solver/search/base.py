"""What all searches have in common: they advance in steps, and grow their memory between them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from hermann_solver.compiled.moves import MOST_MOVES, Move

T = TypeVar("T", bound=np.generic)

# What a kernel reports. Only a complete search is EXHAUSTED; a narrow one merely GAVE_UP.
PAUSED, WON, EXHAUSTED, GAVE_UP, OUT_OF_BUDGET = range(5)
Status = int

FIRST_ROOM = 1 << 13


class Search(ABC):
    """One fixed search. Pauses and the budget only cut it short, and never change its course."""

    def __init__(self) -> None:
        self.room = FIRST_ROOM

    @property
    @abstractmethod
    def positions(self) -> int:
        """How many positions it has stored."""

    @abstractmethod
    def line(self) -> Sequence[Move]:
        """The solution, once it has won."""

    @abstractmethod
    def _step(self, pause_at: int, budget: int) -> Status:
        """Run the kernel, which may overshoot `pause_at` by the moves of one position."""

    @abstractmethod
    def _make_room(self, positions: int) -> None: ...

    def _next_room(self, most: int) -> int:
        return min(2 * self.positions, most)

    def advance(self, pause_at: int, budget: int) -> Status:
        """Search until at least `pause_at` positions are stored, and never more than `budget`."""
        while True:
            status = self._step(min(pause_at, self.room - MOST_MOVES), budget)
            if status != PAUSED or self.positions >= pause_at:
                return status
            self.room = self._next_room(budget + 2 * MOST_MOVES)
            self._make_room(self.room)


def enlarged(records: NDArray[T], used: int, size: int) -> NDArray[T]:
    """A longer copy. The system provides its unused part only when that is first written."""
    larger = np.empty(size, records.dtype)
    larger[:used].view(np.uint8)[:] = records[:used].view(np.uint8)
    return larger
