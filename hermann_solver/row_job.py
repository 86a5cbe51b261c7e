"""The jobs of Hermann, which have a row for each deal and entry, and store every one."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Protocol

import pandas as pd

from dealkit.batch.jobs import Chunk, Job, Task
from dealkit.batch.store import Row, Store, StoredRow
from dealkit.kernel import Integers
from dealkit.runner import Stop
from hermann_solver.sources import Source, label, store_key

LARGEST_CHUNK = 16
LARGEST_PILOT = 2000


class Entry(Protocol):
    """A solver or a player, with its settings."""

    @property
    def command(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def settings(self) -> dict[str, object]: ...

    @property
    def budget(self) -> int:
        """0 for a player."""

    @property
    def memory(self) -> int: ...

    def row(self, source: Source, stop: Stop) -> Row:
        """With its moves. If the stop has come by the end, it is not to be trusted."""

    def unfinished_row(self, source: Source) -> Row | None:
        """Stands for an interrupted search, so that a report does not see the quick ones alone."""


def holds_under(stored: StoredRow, budget: int) -> bool:
    """A deal that was settled in n positions is settled alike under every budget of n or more."""
    is_settled = stored.row.get("result") in ("won", "lost")
    return stored.budget == budget or (is_settled and stored.row["positions"] <= budget)


class RowJob(Job[Source]):
    """A task's `stored` and `progress` have a list for each deal, with a row for each entry."""

    measures_a_rate = True
    with_moves: bool

    @property
    @abstractmethod
    def entries(self) -> Sequence[Entry]: ...

    @abstractmethod
    def tally(self, deals: Sequence[Sequence[Row]]) -> Integers: ...

    @property
    def largest_chunk(self) -> int:
        return LARGEST_CHUNK

    @property
    def largest_pilot(self) -> int:
        return LARGEST_PILOT

    def plan(self, deals: Sequence[Source], size: int, store: Store) -> Iterator[Task[Source]]:
        def recall(run: int, entry: Entry, source: Source) -> Row | None:
            for stored in store.rows_of(run, store_key(source)):
                if holds_under(stored, entry.budget):
                    return stored.row | {"deal": label(source)}
            return None

        runs = list(zip(self._run_ids(store), self.entries, strict=True))
        for start in range(0, len(deals), size):
            sources = deals[start : start + size]
            stored = [[recall(run, entry, source) for run, entry in runs] for source in sources]
            yield Task(sources, stored, needs_work=not all(map(all, stored)))

    def perform(self, task: Task[Source], stop: Stop) -> Chunk:
        for source, known in zip(task.deals, self._stored(task), strict=True):
            rows = []
            for entry, row in zip(self.entries, known, strict=True):
                rows.append(row or entry.row(source, stop))
                if not row and stop.is_set():
                    return self.cut_short(task)
            task.progress.append(rows)
        return self._chunk(task, task.progress)

    def cut_short(self, task: Task[Source]) -> Chunk:
        finished = list(task.progress)
        if len(finished) == len(task.deals):
            return self._chunk(task, finished)
        source = task.deals[len(finished)]
        stand_ins = [row for entry in self.entries if (row := entry.unfinished_row(source))]
        chunk = self._chunk(task, finished, stand_ins)
        chunk.to_store.extend((at, store_key(source), 0, row) for at, row in enumerate(stand_ins))
        return chunk._replace(unfinished=1)

    def save(self, chunk: Chunk, store: Store) -> None:
        runs = self._run_ids(store)
        store.add_rows(StoredRow(runs[at], *rest) for at, *rest in chunk.to_store)

    def table(self, deals: Sequence[Sequence[Row]]) -> pd.DataFrame:
        return pd.DataFrame([row for rows in deals for row in rows])

    def _chunk(
        self, task: Task[Source], finished: list[list[Row]], stand_ins: Sequence[Row] = ()
    ) -> Chunk:
        fresh = [
            (at, store_key(source), self.entries[at].budget, row)
            for source, known, rows in zip(task.deals, self._stored(task), finished, strict=False)
            for at, row in enumerate(rows)
            if not known[at]
        ]
        hidden = [] if self.with_moves else ["moves"]
        deals = [*finished, stand_ins] if stand_ins else finished
        table = self.table(deals).drop(columns=hidden) if deals else None
        return Chunk(self.tally(finished), table, len(finished), to_store=fresh)

    def _stored(self, task: Task[Source]) -> list[list[Row | None]]:
        return task.stored or [[None] * len(self.entries)] * len(task.deals)

    def _run_ids(self, store: Store) -> list[int]:
        """Every budget shares one run, and a comparison shares the runs of its entries."""
        return [
            store.run_id(entry.command, {k: v for k, v in entry.settings.items() if k != "budget"})
            for entry in self.entries
        ]
