"""The jobs of Hermann, which have a row for each deal and entry, and store every one."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import pandas as pd

from dealkit.batch.job import Chunk, Job, Settings, Task
from dealkit.batch.store import Row, Store, StoredRow
from dealkit.jit.kernel import Integers
from dealkit.system.threads import Stop
from hermann_solver.plain.starts import Source, label, store_key

LARGEST_CHUNK = 16
LARGEST_PILOT = 2000
UNFINISHED = -1  # in a store, the budget of a deal that was interrupted


class Entry(Protocol):
    """A solver or a player, with its settings."""

    @property
    def command(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def choices(self) -> Settings: ...

    @property
    def settings(self) -> Settings: ...

    @property
    def code(self) -> str: ...

    @property
    def uses_seed(self) -> bool: ...

    @property
    def budget(self) -> int:
        """0 for a player."""

    @property
    def memory(self) -> int: ...

    def row(self, source: Source, stop: Stop) -> Row:
        """With its moves. If the stop has come by the end, it is not to be trusted."""

    def unfinished_row(self, source: Source) -> Row:
        """Stands for an interrupted deal, so that a report does not see the quick ones alone."""


class Recalled(NamedTuple):
    row: Row
    is_in_own_run: bool  # else the picked deals have it and these are not picked, or the reverse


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
        own_runs = self._run_ids(store, self.is_picked)
        other_runs = self._run_ids(store, not self.is_picked)

        def recall(source: Source, at: int) -> Recalled | None:
            for run in own_runs[at], other_runs[at]:
                for stored in store.rows_of(run, store_key(source)):
                    if holds_under(stored, self.entries[at].budget):
                        row = stored.row | {"deal": label(source)}
                        return Recalled(row, is_in_own_run=run == own_runs[at])
            return None

        for start in range(0, len(deals), size):
            sources = deals[start : start + size]
            stored = [[recall(source, at) for at in range(len(own_runs))] for source in sources]
            yield Task(sources, stored, needs_work=not all(map(all, stored)))

    def perform(self, task: Task[Source], stop: Stop) -> Chunk:
        for source, known in zip(task.deals, self._stored(task), strict=True):
            rows = []
            for entry, recalled in zip(self.entries, known, strict=True):
                rows.append(recalled.row if recalled else entry.row(source, stop))
                if not recalled and stop.is_set():
                    return self.cut_short(task)
            task.progress.append(rows)
        return self._chunk(task, task.progress)

    def cut_short(self, task: Task[Source]) -> Chunk:
        finished = list(task.progress)
        if len(finished) == len(task.deals):
            return self._chunk(task, finished)
        source = task.deals[len(finished)]
        stand_ins = [entry.unfinished_row(source) for entry in self.entries]
        chunk = self._chunk(task, finished, stand_ins)
        chunk.to_store.extend(
            (at, store_key(source), UNFINISHED, row) for at, row in enumerate(stand_ins)
        )
        return chunk._replace(unfinished=1)

    def save(self, chunk: Chunk, store: Store) -> None:
        runs = self._run_ids(store, self.is_picked)
        store.add_rows(StoredRow(runs[at], *rest) for at, *rest in chunk.to_store)

    def table(self, deals: Sequence[Sequence[Row]]) -> pd.DataFrame:
        rows = [row for rows in deals for row in rows]
        # Else the gaps in an unfinished row would turn whole numbers into floats.
        return pd.DataFrame(rows, dtype=object if None in rows[-1].values() else None)

    def _chunk(
        self, task: Task[Source], finished: list[list[Row]], stand_ins: Sequence[Row] = ()
    ) -> Chunk:
        fresh = [
            (at, store_key(source), self.entries[at].budget, row)
            for source, known, rows in zip(task.deals, self._stored(task), finished, strict=False)
            for at, row in enumerate(rows)
            if not ((recalled := known[at]) and recalled.is_in_own_run)
        ]
        hidden = [] if self.with_moves else ["moves"]
        deals = [*finished, stand_ins] if stand_ins else finished
        table = self.table(deals).drop(columns=hidden) if deals else None
        return Chunk(self.tally(finished), table, len(finished), to_store=fresh)

    def _stored(self, task: Task[Source]) -> list[list[Recalled | None]]:
        return task.stored or [[None] * len(self.entries)] * len(task.deals)

    def _run_ids(self, store: Store, is_picked: bool) -> list[int]:
        """Every budget shares one run, and a comparison shares the runs of its entries.

        Picked deals have a run of their own, so that a report can tell them from the others.
        """
        runs = []
        for entry in self.entries:
            settings = {**entry.settings, "picked": is_picked}
            settings.pop("budget", None)
            runs.append(store.run_id(entry.command, settings))
        return runs
