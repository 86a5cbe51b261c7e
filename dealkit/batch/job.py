"""The work of a batch: it cuts deals into *tasks*, and turns each into a *chunk* of results."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from dealkit.batch.rows import Rows
from dealkit.batch.settings import Settings
from dealkit.batch.store import Store, Stored
from dealkit.system.threads import Stop


class Task(Protocol):
    """Some deals, with whatever the store already has of them."""

    @property
    def needs_work(self) -> bool: ...


SomeTask = TypeVar("SomeTask", bound=Task)
Tally = TypeVar("Tally")  # whole numbers that add up over chunks: an array, or a tuple of them


class Chunk(NamedTuple, Generic[Tally]):
    tally: Tally
    rows: Rows | None = None
    finished: int = 0
    unfinished: int = 0  # begun, but cut short by a stop, and so not in the tally
    to_store: Sequence[Stored] = ()


class Needs(NamedTuple):
    """What those who run a job must allow for."""

    largest_chunk: int  # in deals. A cluster stores a chunk only when it is finished.
    chunks_ahead: int  # of a slow one, for each thread
    largest_pilot: int
    memory: int  # the bytes that a thread needs from the start
    files: Sequence[Path]  # the user's, from which its solvers or players come
    engine: str  # the module that makes the results
    has_bots: bool = False
    smallest_chunk: int = 1  # but for the last


class Job(ABC, Generic[SomeTask, Tally]):
    """It can be pickled, and sent to another machine."""

    @property
    @abstractmethod
    def settings(self) -> Settings: ...

    @property
    @abstractmethod
    def needs(self) -> Needs: ...

    @abstractmethod
    def empty_tally(self) -> Tally: ...

    @abstractmethod
    def tasks(self, deals: Sequence[Any], size: int, store: Store) -> Iterator[SomeTask]:
        """The deals in order, in tasks of about `size`."""

    @abstractmethod
    def perform(self, task: SomeTask, stop: Stop) -> Chunk[Tally]: ...

    def take_finished(self, task: SomeTask) -> Sequence[Stored]:
        """What a task at work has to store so far. Its chunk need not bring that again."""
        return ()

    @abstractmethod
    def cut_short(self, task: SomeTask) -> Chunk[Tally]:
        """What counts of a task that was begun and has not ended."""


AnyJob = Job[Any, Any]
AnyChunk = Chunk[Any]


def added(one: Any, other: Any) -> Any:
    """The sum of two tallies."""
    if isinstance(one, tuple):
        return type(one)(*map(added, one, other))
    return one + other
