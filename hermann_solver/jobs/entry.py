"""An *entry* is a solver or a player with its settings. It makes a row for each deal."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from dealkit.batch.job import Needs
from dealkit.batch.rows import Arrays, Columns
from dealkit.batch.settings import Settings
from dealkit.batch.store import StoredRow
from dealkit.system.threads import Stop
from hermann_solver.plain.starts import Start

LARGEST_CHUNK = 64
CHUNKS_AHEAD = 256  # one deal can take as long as a hundred chunks
LARGEST_PILOT = 2000


class Entry(ABC):
    command: ClassVar[str]  # whose rows these are in a store, those of a comparison too

    @abstractmethod
    def columns(self) -> Columns:
        """All but the deal."""

    @abstractmethod
    def choices(self) -> Settings: ...

    @abstractmethod
    def stored_choices(self) -> Settings:
        """Those that tell its runs in a store apart."""

    @abstractmethod
    def needs(self) -> Needs: ...

    @abstractmethod
    def row(self, start: Start, stop: Stop) -> Arrays:
        """If the stop has come by the end, it is not to be trusted."""

    def rows_in_bulk(self, deals: range, stop: Stop) -> Iterator[Arrays]:
        """The rows until the stop. Where it is quicker, several come at once and without moves."""
        for deal in deals:
            row = self.row(deal, stop)
            if stop.is_set():
                return
            yield row

    def takes_whole_chunks(self) -> bool:
        """Whether `rows_in_bulk` gives all its rows at once, and so keeps in step with a rival."""
        return False

    def stored_budget(self) -> int:
        return 0

    def can_reuse(self, stored: StoredRow) -> bool:
        """Whether a row of the same stored choices is the one that it would make."""
        return stored.budget == self.stored_budget()
