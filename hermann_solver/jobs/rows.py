"""What Hermann's jobs share: a row for each deal and entry, every one of which is stored."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import ClassVar, NamedTuple

import pandas as pd

from dealkit.batch.job import Chunk, Job, Settings, full_settings
from dealkit.batch.store import Columns, Row, Store, Stored, StoredRow
from dealkit.jit.kernel import Integers
from dealkit.system.threads import Stop
from hermann_solver.plain.starts import GivenPosition, Start, label, store_key


class Entry(ABC):
    command: ClassVar[str]  # whose rows these are, in a comparison too

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def choices(self) -> Settings: ...

    @property
    @abstractmethod
    def unkeyed(self) -> set[str]:
        """The choices that a store leaves out of a run's settings."""

    @property
    @abstractmethod
    def files(self) -> list[Path]: ...

    @property
    def engine(self) -> str:
        return type(self).__module__

    @property
    @abstractmethod
    def uses_seed(self) -> bool: ...

    @property
    @abstractmethod
    def budget(self) -> int:
        """0 for a player."""

    @property
    @abstractmethod
    def memory(self) -> int: ...

    @property
    def largest_chunk(self) -> int:
        """Of deals. A cluster stores a chunk only when it is finished, so it must not take long."""
        return 64

    @abstractmethod
    def row(self, start: Start, stop: Stop) -> Row:
        """The row, with its moves. If the stop has come by the end, it is not to be trusted."""

    @abstractmethod
    def unfinished_row(self, start: Start) -> Row:
        """The row of an interrupted deal, so that a report does not see the quick ones alone."""

    def can_reuse(self, stored: StoredRow) -> bool:
        """Whether a row of the same settings, but for the budget, is the one that it would make."""
        return stored.budget == self.budget


LARGEST_PILOT = 2000
UNFINISHED = -1  # in a store, the budget of a deal that was interrupted

DealRows = Sequence[Row]  # one for each entry


class Piece(NamedTuple):
    """One finished deal, or several in a row."""

    deals: int
    tally: Integers
    columns: Columns
    to_store: Sequence[Stored]


@dataclass
class RowTask:
    starts: Sequence[Start]
    runs: Sequence[int]  # each entry's, in the store
    stored: Sequence[dict[int | str, StoredRow]]  # for each entry, by `store_key`
    pieces: list[Piece] = field(default_factory=list)  # grows while the task runs
    pieces_stored: int = 0

    @property
    def needs_work(self) -> bool:
        return any(store_key(start) not in rows for rows in self.stored for start in self.starts)


@dataclass(frozen=True)
class RowJob(Job[GivenPosition, RowTask]):
    measures_a_rate = True
    chunks_ahead = 256  # one deal can take as long as a hundred chunks

    entries: Sequence[Entry]
    with_moves: bool = False

    @abstractmethod
    def tally(self, deals: Sequence[DealRows]) -> Integers: ...

    @property
    def choices(self) -> Settings:
        return self.entries[0].choices

    @property
    def engine(self) -> str:
        return self.entries[0].engine  # they are all solvers or all players

    @property
    def files(self) -> list[Path]:
        return [file for entry in self.entries for file in entry.files]

    @property
    def uses_seed(self) -> bool:
        return any(entry.uses_seed for entry in self.entries)

    @property
    def largest_chunk(self) -> int:
        return min(entry.largest_chunk for entry in self.entries)

    @property
    def largest_pilot(self) -> int:
        return LARGEST_PILOT

    @property
    def memory(self) -> int:
        return max(entry.memory for entry in self.entries)

    @property
    def empty_tally(self) -> Integers:
        return self.tally([])

    def tasks(self, deals: Sequence[Start], size: int, store: Store) -> Iterator[RowTask]:
        runs = [_run_id(store, entry, self.is_picked) for entry in self.entries]
        twins = [_run_id(store, entry, not self.is_picked) for entry in self.entries]
        for first in range(0, len(deals), size):
            starts = deals[first : first + size]
            keys = starts if isinstance(starts, range) else list(map(store_key, starts))
            stored = [
                {
                    kept.deal: kept
                    for either in (twin, run)
                    for kept in store.rows_of(either, keys)
                    if entry.can_reuse(kept) and ("moves" in kept.row or not self.with_moves)
                }
                for entry, run, twin in zip(self.entries, runs, twins, strict=True)
            ]
            yield RowTask(starts, runs, stored)

    def perform(self, task: RowTask, stop: Stop) -> Chunk:
        for piece in self.pieces(task, stop):
            task.pieces.append(piece)
        return self.cut_short(task)

    def pieces(self, task: RowTask, stop: Stop) -> Iterator[Piece]:
        """They end early at the stop."""
        for start in task.starts:
            rows = []
            for entry, stored in zip(self.entries, task.stored, strict=True):
                kept = stored.get(store_key(start))
                rows.append(kept.row | {"deal": label(start)} if kept else entry.row(start, stop))
                if not kept and stop.is_set():
                    return
            yield self.piece_of(task, start, rows)

    def piece_of(self, task: RowTask, start: Start, rows: DealRows) -> Piece:
        key = store_key(start)
        to_store = [
            StoredRow(run, key, entry.budget, row)
            for entry, run, stored, row in zip(
                self.entries, task.runs, task.stored, rows, strict=True
            )
            if key not in stored or stored[key].run != run
        ]
        return Piece(1, self.tally([rows]), self.columns(rows), to_store)

    def columns(self, rows: DealRows) -> Columns:
        names = (name for name in rows[0] if name != "moves" or self.with_moves)
        return {name: [row[name] for row in rows] for name in names}

    def take_finished(self, task: RowTask) -> Sequence[Stored]:
        pieces = task.pieces[task.pieces_stored :]
        task.pieces_stored += len(pieces)
        return [record for piece in pieces for record in piece.to_store]

    def cut_short(self, task: RowTask) -> Chunk:
        pieces = list(task.pieces)  # its thread may still be adding to them
        finished, parts = sum(piece.deals for piece in pieces), [piece.columns for piece in pieces]
        to_store = [record for piece in pieces[task.pieces_stored :] for record in piece.to_store]
        if is_unfinished := finished < len(task.starts):
            start = task.starts[finished]
            stand_ins = [entry.unfinished_row(start) for entry in self.entries]
            for run, row in zip(task.runs, stand_ins, strict=True):
                to_store.append(StoredRow(run, store_key(start), UNFINISHED, row))
            parts.append(self.columns(stand_ins))
        columns = {name: [*chain.from_iterable(p[name] for p in parts)] for name in parts[0]}
        # Else the gaps in an unfinished row would turn whole numbers into floats.
        has_gaps = any(cells[-1] is None for cells in columns.values())
        frame = pd.DataFrame(columns, dtype=object if has_gaps else None)
        tally = sum((piece.tally for piece in pieces), self.empty_tally)
        return Chunk(tally, frame, finished, int(is_unfinished), to_store)


def wrapped_moves(rows: pd.DataFrame) -> list[str]:
    """A paragraph with the moves, if the rows are of a single deal and have them."""
    if len(rows) == 1 and "moves" in rows and (moves := rows["moves"].item()):
        return [textwrap.fill(moves, width=80, break_on_hyphens=False)]
    return []


def _run_id(store: Store, entry: Entry, is_picked: bool) -> int:
    """A comparison shares the runs of its entries.

    Picked deals have a twin run, so that a report can tell them from the others.
    """
    choices = {name: value for name, value in entry.choices.items() if name not in entry.unkeyed}
    return store.run_id(entry.command, full_settings(choices, is_picked, entry.engine))
