"""The one description of a batch, from which a command and a Python function both run it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from dealkit.batch.glance import Glance
from dealkit.batch.job import Job, Tally
from dealkit.batch.options import BatchOptions
from dealkit.batch.settings import Settings
from dealkit.batch.summary import Summary, Total

SomeSummary = TypeVar("SomeSummary", bound=Summary)


@dataclass(frozen=True, kw_only=True)
class Batch(Generic[Tally, SomeSummary]):
    command: str
    options: BatchOptions
    deals: Sequence[Any]
    job: Job[Any, Tally]
    written_settings: Settings  # as a file or a printout has them, where they may be shorter
    # Those that differ between the values of `vary`, by value. They are columns of the rows.
    own_settings: Mapping[str, Sequence[int | str]] = field(default_factory=dict)
    default_settings: Settings  # a glance names those of these that differ
    reads: Sequence[Path | None]  # the files behind it that the job does not know of
    uses_seed: bool  # whether another seed could change the figures as another sample would
    measures_a_rate: bool
    lists_rows: bool = False
    summarise: Callable[[Total[Tally]], SomeSummary]
    glance: Callable[[SomeSummary], Glance]
    details: Callable[[SomeSummary], list[str]]  # paragraphs
    notes: Callable[[SomeSummary], list[str]]  # what a reader of the figures should know


AnyBatch = Batch[Any, Any]


def are_picked(deals: Sequence[object]) -> bool:
    """Picked deals may have been chosen for their result, and so give no rate of the game."""
    return not isinstance(deals, range)
