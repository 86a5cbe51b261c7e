"""What a game must say of a batch, for the rest to be done here."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

import pandas as pd

from dealkit import __version__
from dealkit.batch.store import Store, Stored
from dealkit.jit.digests import digest_of_code_and_data
from dealkit.jit.kernel import Integers
from dealkit.stats.intervals import Estimate
from dealkit.system.threads import CHUNKS_AHEAD_PER_THREAD, Stop

Settings = Mapping[str, object]


class Task(Protocol):
    """Some deals, with whatever the store already has of them."""

    @property
    def needs_work(self) -> bool: ...


Deal = TypeVar("Deal")  # what a game takes in place of a deal's number, such as a position
SomeTask = TypeVar("SomeTask", bound=Task)


class Chunk(NamedTuple):
    """The result of a task. Tallies add up over chunks."""

    tally: Integers
    rows: pd.DataFrame | None = None
    finished: int = 0
    unfinished: int = 0  # begun, but cut short by a stop, and so not in the tally
    to_store: Sequence[Stored] = ()


class Summary(NamedTuple):
    """One result in three forms: for people, for `--json` and for `--summary`."""

    text: str
    json: dict[str, object]
    tidy: pd.DataFrame
    headline: Sequence[Estimate]  # the figures that `--precision` speaks of
    unknown_share: float = 0
    is_adjusted: bool = False  # the headline's rates are means of scores, and not shares of wins


def tidy_table(groups: Sequence[str], rows: Iterable[Sequence[object]]) -> pd.DataFrame:
    """Each row is its groups, the name of a statistic, and the fields of an estimate."""
    return pd.DataFrame(list(rows), columns=[*groups, "statistic", *Estimate._fields], dtype=object)


def full_settings(choices: Settings, is_picked: bool, engine: str) -> Settings:
    """All that a result depends on. A report finds a CSV's settings from `rules` to `version`."""
    code = digest_of_code_and_data(engine)
    return {**choices, "picked": is_picked, "code": code, "version": __version__}


@dataclass(frozen=True)
class Job(ABC, Generic[Deal, SomeTask]):
    """A batch without its deals. It can be pickled, and sent to another machine."""

    command: ClassVar[str]
    measures_a_rate: ClassVar[bool]
    chunks_ahead: ClassVar[int] = CHUNKS_AHEAD_PER_THREAD  # of a slow one, for each thread

    # Picked deals may have been chosen for their result, and so give no rate of the game.
    is_picked: bool = field(default=False, kw_only=True)

    # What the results depend on.

    @property
    @abstractmethod
    def choices(self) -> Settings:
        """The settings that a user chooses."""

    @property
    @abstractmethod
    def engine(self) -> str:
        """The module that makes the results, with all that it imports and the data beside that."""

    @property
    @abstractmethod
    def uses_seed(self) -> bool:
        """Whether another seed could change the figures as another sample would."""

    @property
    @abstractmethod
    def files(self) -> Iterable[Path]:
        """The user's files that its solvers or players come from."""

    @property
    def settings(self) -> Settings:
        return full_settings(self.choices, self.is_picked, self.engine)

    @property
    def written_settings(self) -> Settings:
        """As a file or a printout has them, where they may be shorter."""
        return self.settings

    def for_deals(self, deals: Sequence[int | Deal]) -> Self:
        """The job, told whether its deals are picked: all but a range are."""
        return replace(self, is_picked=not isinstance(deals, range))

    # How large the work is.

    @property
    @abstractmethod
    def largest_chunk(self) -> int: ...

    @property
    @abstractmethod
    def largest_pilot(self) -> int: ...

    @property
    @abstractmethod
    def memory(self) -> int:
        """The bytes that a thread needs from the start."""

    # The way of the data.

    @property
    @abstractmethod
    def empty_tally(self) -> Integers: ...

    @abstractmethod
    def tasks(self, deals: Sequence[int | Deal], size: int, store: Store) -> Iterator[SomeTask]:
        """The deals in order, in tasks of about `size`."""

    @abstractmethod
    def perform(self, task: SomeTask, stop: Stop) -> Chunk: ...

    def take_finished(self, task: SomeTask) -> Sequence[Stored]:
        """What a task at work has to store so far. Its chunk need not bring that again."""
        return ()

    @abstractmethod
    def cut_short(self, task: SomeTask) -> Chunk:
        """What counts of a task that was begun and has not ended."""

    @abstractmethod
    def summarise(self, total: Chunk) -> Summary: ...
