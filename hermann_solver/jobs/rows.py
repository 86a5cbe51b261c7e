"""Hermann's job: a row for each deal and entry, every one of which is stored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random, SystemRandom
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.batch.job import Chunk, Job, Needs, Tally
from dealkit.batch.rows import Arrays, Column, as_arrays, interleaved_rows, joined, one_by_one
from dealkit.batch.settings import Settings, full_settings
from dealkit.batch.store import Store, Stored, StoredBlock, StoredRow
from dealkit.many import deal_array
from dealkit.system.threads import Stop
from hermann_solver.jobs.columns import NO_TIMING, TIMING, TIMINGS
from hermann_solver.jobs.entry import Entry
from hermann_solver.plain.starts import Start, label, store_key

UNFINISHED = -1  # in a store, the budget of a deal that was interrupted

StoredRows = dict[int | str, StoredRow]  # by `store_key`


class Stretch(NamedTuple):
    """One finished deal, or several in a row."""

    deals: int
    rows: Sequence[Arrays]  # by entry
    to_store: Sequence[Stored]
    timings: Sequence[int] = ()  # by entry, if it was made deal by deal


@dataclass
class RowTask:
    starts: Sequence[Start]
    runs: Sequence[int]  # this and the next are each entry's, in the store
    stored: Sequence[StoredRows]
    stretches: list[Stretch] = field(default_factory=list)  # grows while the task runs
    stretches_stored: int = 0

    @property
    def needs_work(self) -> bool:
        return any(store_key(start) not in rows for rows in self.stored for start in self.starts)


@dataclass(frozen=True, kw_only=True)
class RowJob(Job[RowTask, Tally]):
    entries: Sequence[Entry]  # all solvers, or all players
    tally_of: Callable[[Sequence[Arrays]], Tally]
    choices: Settings
    is_picked: bool = False
    with_moves: bool = False
    names: Sequence[str] = ()  # for the rows of a comparison
    timing: int = field(default_factory=lambda: SystemRandom().choice(TIMINGS))

    @cached_property
    def settings(self) -> Settings:
        return full_settings(self.choices, self.is_picked, self.needs.engine)

    @cached_property
    def needs(self) -> Needs:
        each = [entry.needs() for entry in self.entries]
        largest_chunk = min(needs.largest_chunk for needs in each)
        smallest_chunk = max(needs.smallest_chunk for needs in each)
        return each[0]._replace(
            largest_chunk=largest_chunk,
            smallest_chunk=smallest_chunk if smallest_chunk <= largest_chunk else 1,
            memory=max(needs.memory for needs in each),
            files=[file for needs in each for file in needs.files],
            has_bots=any(needs.has_bots for needs in each),
        )

    def empty_tally(self) -> Tally:
        return self._tally(self._rows_by_entry([], []), [])

    def tasks(self, deals: Sequence[Start], size: int, store: Store) -> Iterator[RowTask]:
        # Picked deals have a run of their own, so that a report can tell them from the others.
        runs = [self._run_id(store, entry, self.is_picked) for entry in self.entries]
        other_runs = [self._run_id(store, entry, not self.is_picked) for entry in self.entries]
        for first in range(0, len(deals), size):
            starts = deals[first : first + size]
            stored = [
                self._reusable(store, entry, starts, [other_run, run])
                for entry, run, other_run in zip(self.entries, runs, other_runs, strict=True)
            ]
            yield RowTask(starts, runs, stored)

    def perform(self, task: RowTask, stop: Stop) -> Chunk[Tally]:
        keep_in_step = len(self.entries) == 1 or all(e.takes_whole_chunks() for e in self.entries)
        is_all_new = not any(task.stored)
        if isinstance(task.starts, range) and is_all_new and keep_in_step and not self.with_moves:
            stretches = self._in_bulk(task.starts, task.runs, stop)
        else:
            stretches = self._deal_by_deal(task, stop)
        for stretch in stretches:
            task.stretches.append(stretch)
        return self.cut_short(task)

    def take_finished(self, task: RowTask) -> Sequence[Stored]:
        stretches = task.stretches[task.stretches_stored :]
        task.stretches_stored += len(stretches)
        return [record for stretch in stretches for record in stretch.to_store]

    def cut_short(self, task: RowTask) -> Chunk[Tally]:
        stretches = list(task.stretches)  # its thread may still be adding to them
        finished = sum(stretch.deals for stretch in stretches)
        unstored = stretches[task.stretches_stored :]
        rows = self._rows_by_entry(task.starts[:finished], stretches)
        tally = self._tally(rows, stretches)
        is_unfinished = finished < len(task.starts)
        if is_unfinished:
            stand_in = self._unfinished(task.starts[finished], task.runs)
            rows = self._rows_by_entry(task.starts[: finished + 1], [*stretches, stand_in])
            unstored.append(stand_in)
        to_store = [record for stretch in unstored for record in stretch.to_store]
        return Chunk(tally, self._as_one_table(rows), finished, int(is_unfinished), to_store)

    def _tally(self, by_entry: Sequence[Arrays], stretches: Sequence[Stretch]) -> Tally:
        lengths = [stretch.deals for stretch in stretches]
        marked = []
        for place, rows in enumerate(by_entry):
            timings = [each.timings[place] if each.timings else NO_TIMING for each in stretches]
            marked.append({**rows, TIMING: np.array(timings, np.int64).repeat(lengths)})
        return self.tally_of(marked)

    # The store.

    def _run_id(self, store: Store, entry: Entry, is_picked: bool) -> int:
        """A comparison shares the runs of its entries."""
        settings = full_settings(entry.stored_choices(), is_picked, self.needs.engine)
        return store.run_id(entry.command, settings)

    def _reusable(
        self, store: Store, entry: Entry, starts: Sequence[Start], runs: Sequence[int]
    ) -> StoredRows:
        keys = starts if isinstance(starts, range) else list(map(store_key, starts))
        return {
            stored.deal: stored
            for run in runs
            for stored in store.rows_of(run, keys)
            if entry.can_reuse(stored) and ("moves" in stored.row or not self.with_moves)
        }

    # Making rows. Each way ends early at the stop.

    def _in_bulk(self, deals: range, runs: Sequence[int], stop: Stop) -> Iterator[Stretch]:
        first = deals.start
        sources = [entry.rows_in_bulk(deals, stop) for entry in self.entries]
        for rows in zip(*sources, strict=False):
            count = len(rows[0]["seconds"])
            to_store = [
                _as_stored_in_bulk(run, range(first, first + count), entry.stored_budget(), own)
                for entry, run, own in zip(self.entries, runs, rows, strict=True)
            ]
            yield Stretch(count, rows, to_store)
            first += count

    def _deal_by_deal(self, task: RowTask, stop: Stop) -> Iterator[Stretch]:
        for start in task.starts:
            rows, to_store = {}, []
            timings = [self.timing if self.names else NO_TIMING] * len(self.entries)
            for place in _turns(len(self.entries), start):
                entry, run = self.entries[place], task.runs[place]
                kept = task.stored[place].get(store_key(start))
                if kept:
                    cells = {name: cell for name, cell in kept.row.items() if name != "deal"}
                    timings[place] = cells.pop(TIMING, NO_TIMING)
                    rows[place] = as_arrays(entry.columns(), cells)
                else:
                    rows[place] = entry.row(start, stop)
                    if stop.is_set():
                        return
                if not kept or kept.run != run:
                    budget = entry.stored_budget()
                    to_store.append(_as_stored(run, start, budget, rows[place], timings[place]))
            yield Stretch(1, [rows[place] for place in sorted(rows)], to_store, timings)

    def _unfinished(self, start: Start, runs: Sequence[int]) -> Stretch:
        """An interrupted deal has a row too, so that a report does not see the quick ones alone."""
        columns = self.entries[0].columns()
        row = as_arrays(columns, {name: each.if_unfinished for name, each in columns.items()})
        to_store = [_as_stored(run, start, UNFINISHED, row) for run in runs]
        return Stretch(1, [row for _ in runs], to_store)

    # Putting rows together.

    @cached_property
    def _shown_columns(self) -> dict[str, Column]:
        columns = dict(self.entries[0].columns())
        if not self.with_moves:
            del columns["moves"]
        return columns

    def _rows_by_entry(self, starts: Sequence[Start], stretches: Sequence[Stretch]) -> list[Arrays]:
        deals = _deal_column(starts)
        by_entry = []
        for place in range(len(self.entries)):
            rows = {"deal": deals}
            for name, column in self._shown_columns.items():
                parts = [stretch.rows[place][name] for stretch in stretches]
                rows[name] = joined(parts or [column.array([])])
            by_entry.append(rows)
        return by_entry

    def _as_one_table(self, by_entry: Sequence[Arrays]) -> Arrays:
        rows = interleaved_rows(by_entry) if len(by_entry) > 1 else by_entry[0]
        if not self.names:
            return rows
        names = np.tile(np.array(self.names, object), len(by_entry[0]["deal"]))
        return {"deal": rows["deal"], "name": names} | rows


def _turns(entries: int, start: Start) -> list[int]:
    """The order is drawn for each deal, since the first entry warms the processor for the next."""
    if entries == 1:
        return [0]
    return Random(store_key(start)).sample(range(entries), entries)


def _deal_column(starts: Sequence[Start]) -> NDArray[Any]:
    if isinstance(starts, range):
        return deal_array(starts)
    labels = list(map(label, starts))
    return np.array(labels, object if str in map(type, labels) else np.int64)


def _as_stored(
    run: int, start: Start, budget: int, row: Arrays, timing: int = NO_TIMING
) -> StoredRow:
    [cells] = one_by_one(row)
    if timing != NO_TIMING:
        cells = {**cells, TIMING: timing}
    return StoredRow(run, store_key(start), budget, {"deal": label(start), **cells})


def _as_stored_in_bulk(run: int, deals: range, budget: int, rows: Arrays) -> Stored:
    if "moves" in rows:
        return _as_stored(run, deals[0], budget, rows)
    columns = {name: column.tolist() for name, column in rows.items()}
    return StoredBlock(run, deals[0], deals[-1], budget, columns)
