"""What a batch has found, as data. Its text, JSON and tidy table are all drawn from that."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol

from dealkit.batch.job import Tally
from dealkit.stats.intervals import Estimate

Figures = dict[str, Estimate]  # by the name of the statistic


class Total(NamedTuple, Generic[Tally]):
    """The chunks of a run, added up."""

    tally: Tally
    finished: int = 0
    unfinished: int = 0
    listed_rows: Sequence[Mapping[str, Any]] | None = None  # if the deals are shown one by one

    @property
    def begun(self) -> int:
        return self.finished + self.unfinished


class FigureTable(NamedTuple):
    grouped_by: Sequence[str]
    groups: Sequence[tuple[Sequence[object], Figures]]


class Headline(NamedTuple):
    """The figures whose intervals a precision speaks of."""

    shares: Sequence[Estimate] = ()  # plain ones, of the deals
    means: Sequence[Estimate] = ()
    unknown_share: float = 0
    padding: float = 0  # what the interval of a mean adds to its sum of squares


class Summary(Protocol):
    def table(self) -> FigureTable: ...

    def as_json(self) -> dict[str, object]: ...

    def headline(self) -> Headline: ...
