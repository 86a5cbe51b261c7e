"""What a game must say of a batch command, for the rest to be done here."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import pandas as pd

from dealkit.batch.store import Store
from dealkit.intervals import Estimate
from dealkit.kernel import Integers
from dealkit.runner import CHUNKS_AHEAD_PER_THREAD, Stop

Deal = TypeVar("Deal")
Settings = Mapping[str, object]


class Chunk(NamedTuple):
    """The result of some deals. Tallies add up over chunks."""

    tally: Integers
    rows: pd.DataFrame | None
    finished: int
    unfinished: int = 0  # begun, but cut short by a stop, and so not in the tally
    to_store: Any = None


@dataclass
class Task(Generic[Deal]):
    deals: Sequence[Deal]
    stored: Any = None  # what the store has of them
    needs_work: bool = True
    progress: list[Any] = field(default_factory=list)  # what is finished, while it runs


class Summary(NamedTuple):
    """One result in three forms: for people, for `--json` and for `--summary`."""

    text: str
    json: dict[str, object]
    tidy: pd.DataFrame
    headline: Sequence[Estimate]  # the figures that `--precision` speaks of
    unknown_share: float = 0


def tidy_table(groups: Sequence[str], rows: Iterable[Sequence[object]]) -> pd.DataFrame:
    """Each row is its groups, the name of a statistic, and the fields of an estimate."""
    return pd.DataFrame(list(rows), columns=[*groups, "statistic", *Estimate._fields], dtype=object)


class Job(ABC, Generic[Deal]):
    """It can be pickled, and its results depend on the deals and its settings alone."""

    command: ClassVar[str]
    measures_a_rate: ClassVar[bool]
    chunks_ahead: ClassVar[int] = CHUNKS_AHEAD_PER_THREAD

    @property
    @abstractmethod
    def settings(self) -> Settings: ...

    @property
    @abstractmethod
    def largest_chunk(self) -> int: ...

    @property
    @abstractmethod
    def largest_pilot(self) -> int: ...

    @property
    @abstractmethod
    def memory(self) -> int:
        """The most bytes that one thread can need."""

    @abstractmethod
    def plan(self, deals: Sequence[Deal], size: int, store: Store) -> Iterator[Task[Deal]]: ...

    @abstractmethod
    def perform(self, task: Task[Deal], stop: Stop) -> Chunk: ...

    @abstractmethod
    def cut_short(self, task: Task[Deal]) -> Chunk:
        """What counts of a task that was begun and has not ended."""

    @abstractmethod
    def save(self, chunk: Chunk, store: Store) -> None: ...

    @abstractmethod
    def summarise(self, total: Chunk) -> Summary: ...

    def run_chunk(self, deals: Sequence[Deal], stop: Stop) -> Chunk:
        return self.perform(Task(deals), stop)
