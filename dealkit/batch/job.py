"""What a game must say of a batch command, for the rest to be done here."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import pandas as pd

from dealkit import __version__
from dealkit.batch.store import Store
from dealkit.jit.digests import digest_of_code_and_data
from dealkit.jit.kernel import Integers
from dealkit.stats.intervals import Estimate
from dealkit.system.threads import CHUNKS_AHEAD_PER_THREAD, Stop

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


@dataclass(frozen=True)
class Job(ABC, Generic[Deal]):
    """It can be pickled, and its results depend on the deals and its settings alone."""

    command: ClassVar[str]
    measures_a_rate: ClassVar[bool]
    chunks_ahead: ClassVar[int] = CHUNKS_AHEAD_PER_THREAD

    # Picked deals may have been chosen for their result, and so give no rate of the game.
    is_picked: bool = field(default=False, kw_only=True)

    @property
    @abstractmethod
    def choices(self) -> Settings:
        """The settings that a user chooses."""

    @property
    def code(self) -> str:
        """A digest of the code, weights, networks and books behind the results."""
        return digest_of_code_and_data(type(self).__module__)

    @property
    def settings(self) -> Settings:
        """All that a result depends on. A reader finds them between `rules` and `version`."""
        return {**self.choices, "picked": self.is_picked, "code": self.code, "version": __version__}

    @property
    @abstractmethod
    def uses_seed(self) -> bool:
        """Whether another seed could change the figures as another sample would."""

    def for_deals(self, deals: Sequence[Deal]) -> Self:
        """The job, told whether its deals are picked: all but a range are."""
        return replace(self, is_picked=not isinstance(deals, range))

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
