"""An *entry* is a solver or a player with its settings. It turns a deal into a row."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

from dealkit.batch.job import Settings
from dealkit.batch.store import Row, StoredRow
from dealkit.system.threads import Stop
from hermann_solver.plain.starts import Start


class Entry(ABC):
    command: ClassVar[str]  # whose rows these are, in a comparison too

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def choices(self) -> Settings: ...

    @property
    @abstractmethod
    def unkeyed(self) -> set[str]:
        """The choices that a store leaves out of a run's settings."""

    @property
    @abstractmethod
    def files(self) -> list[Path]: ...

    @property
    def engine(self) -> str:
        return type(self).__module__

    @property
    @abstractmethod
    def uses_seed(self) -> bool: ...

    @property
    @abstractmethod
    def budget(self) -> int:
        """0 for a player."""

    @property
    @abstractmethod
    def memory(self) -> int: ...

    @property
    def largest_chunk(self) -> int:
        """Of deals. A chunk is stored only when it is finished, so it must not take long."""
        return 64

    @abstractmethod
    def row(self, start: Start, stop: Stop) -> Row:
        """The row, with its moves. If the stop has come by the end, it is not to be trusted."""

    @abstractmethod
    def unfinished_row(self, start: Start) -> Row:
        """The row of an interrupted deal, so that a report does not see the quick ones alone."""

    def can_reuse(self, stored: StoredRow) -> bool:
        """Whether a row of the same settings, but for the budget, is the one that it would make."""
        return stored.budget == self.budget
