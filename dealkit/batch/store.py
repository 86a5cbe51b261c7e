"""The SQLite file that keeps finished work. Nothing in it is ever changed or deleted."""

import json
import signal
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple
from uuid import uuid4

from dealkit.bots.sources import has_unversioned_bot
from dealkit.errors import InputError
from dealkit.system.notes import note
from dealkit.system.signals import handling, stop_signals

FORMAT = 2
LARGEST_BLOCK = 1024  # deals
SECONDS_BETWEEN_COMMITS = 1
_APPLICATION = int.from_bytes(b"HeSo")
_NOT_A_STORE = "is not a store of hermann-solo, and is left as it is"
_HEADER = "SELECT * FROM pragma_application_id, pragma_user_version, pragma_page_count"
_SECONDS_IN_A_TRY = 0.25
_SILENT_TRIES = 8
_ROWS_AT_ONCE = 30_000

_SCHEMA = f"""
BEGIN IMMEDIATE;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE IF NOT EXISTS runs (
    id INTEGER PRIMARY KEY, command TEXT NOT NULL, settings TEXT NOT NULL,
    UNIQUE (command, settings)
);
CREATE TABLE IF NOT EXISTS rows (
    run INTEGER NOT NULL REFERENCES runs, deal NOT NULL, budget INTEGER NOT NULL, row TEXT NOT NULL,
    PRIMARY KEY (run, deal, budget)
);
CREATE TABLE IF NOT EXISTS tallies (
    run INTEGER NOT NULL REFERENCES runs, list TEXT NOT NULL,
    first INTEGER NOT NULL, last INTEGER NOT NULL, tally BLOB NOT NULL,
    PRIMARY KEY (run, list, first, last)
);
CREATE TABLE IF NOT EXISTS blocks (
    run INTEGER NOT NULL REFERENCES runs, first INTEGER NOT NULL, last INTEGER NOT NULL,
    budget INTEGER NOT NULL, columns BLOB NOT NULL,
    PRIMARY KEY (run, first, last, budget)
);
COMMIT;
"""


class StoredRun(NamedTuple):
    id: int
    command: str
    settings: dict[str, Any]


class StoredRow(NamedTuple):
    run: int
    deal: int | str
    budget: int  # 0 where there is none, and -1 for a deal that was interrupted
    row: dict[str, Any]


class StoredBlock(NamedTuple):
    """The rows of consecutive deals, where one record for each would cost more than the work."""

    run: int
    first: int
    last: int
    budget: int
    columns: dict[str, list[Any]]  # all but the deal


class StoredTally(NamedTuple):
    run: int
    list: str  # empty for consecutive deals, and else a digest of their numbers
    first: int
    last: int
    tally: Sequence[object]  # whole numbers, or lists of them


Stored = StoredRow | StoredBlock | StoredTally


class Store:
    """What is added waits in memory until `commit`, since each commit waits for the disk."""

    has_overflowed = False

    def __init__(self, connection: sqlite3.Connection, path: Path | None) -> None:
        self._connection = connection
        self._waiting: dict[str, list[tuple[object, ...]]] = defaultdict(list)
        self._committed_at = -inf
        # SQLite must read the header: closing a descriptor of our own would drop its locks.
        [(application, self._format, size)] = self._ask(_HEADER)
        if application == _APPLICATION:
            if self._format > FORMAT:
                raise InputError(f"{path} is a store of a newer release; upgrade to use it")
        elif size or (path and path.stat().st_size == 1):  # SQLite takes one byte for none
            raise InputError(f"{path} {_NOT_A_STORE}")
        else:
            self._add_tables()

    def _add_tables(self) -> None:
        self._transact(lambda: self._connection.executescript(_SCHEMA))
        self._format = FORMAT

    @property
    def is_commit_due(self) -> bool:
        return monotonic() - self._committed_at >= SECONDS_BETWEEN_COMMITS

    def commit(self) -> None:
        def insert() -> sqlite3.Cursor:
            cursor = self._connection.cursor()
            for into, values in waiting.items():
                cursor.executemany(f"INSERT OR IGNORE INTO {into}", values)
            return cursor

        waiting = self._waiting
        self._waiting = defaultdict(list)
        if waiting:
            self._transact(insert)
            self._committed_at = monotonic()

    def run_id(self, command: str, settings: Mapping[str, object]) -> int:
        """A run with an unversioned bot is a new one every time."""
        if self._format < FORMAT:  # only now, so that a report leaves an older store as it is
            self._add_tables()
        if has_unversioned_bot(settings):
            settings = {**settings, "run": uuid4().hex[:8]}
        key = command, json.dumps(settings)
        query = "SELECT id FROM runs WHERE command = ? AND settings = ?"
        while not (found := self._ask(query, *key)):
            self._ask("INSERT OR IGNORE INTO runs (command, settings) VALUES (?, ?)", *key)
        return int(found[0][0])

    def runs(self) -> list[StoredRun]:
        found = self._ask("SELECT id, command, settings FROM runs ORDER BY id")
        return [StoredRun(run, command, json.loads(settings)) for run, command, settings in found]

    def rows_of(self, run: int, deals: Sequence[int | str]) -> Iterator[StoredRow]:
        values: Sequence[int | str]
        if isinstance(deals, range):
            spans = [(deals[0], deals[-1])]
            test = "BETWEEN ? AND ?"
            values = spans[0]
        else:
            spans = [(deal, deal) for deal in deals if isinstance(deal, int)]
            test = f"IN ({','.join('?' * len(deals))})"
            values = deals
        query = f"SELECT deal, budget, row FROM rows WHERE run = ? AND deal {test}"
        for deal, budget, row in self._ask(query, run, *values):
            yield StoredRow(run, deal, budget, json.loads(row))
        query = f"""SELECT * FROM blocks
            WHERE run = ?1 AND first BETWEEN ?2 - {LARGEST_BLOCK} AND ?3 AND last >= ?2"""
        for block in sorted({block for span in spans for block in self._ask(query, run, *span)}):
            yield from (row for row in _rows_in(block) if row.deal in deals)

    def columns_of(self, run: int, names: Sequence[str]) -> Iterator[dict[str, list[Any]]]:
        """All of a run's rows, many at a time, with `deal` and `budget`. A gap is None."""
        gathered = defaultdict[str, list[Any]](list)
        for piece in chain(self._single_rows(run, names), self._blocks(run, names)):
            for name, cells in zip(["deal", "budget", *names], piece, strict=True):
                gathered[name] += cells
            if len(gathered["deal"]) >= _ROWS_AT_ONCE:
                yield gathered
                gathered = defaultdict(list)
        if gathered:
            yield gathered

    def _single_rows(self, run: int, names: Sequence[str]) -> Iterator[Iterable[Iterable[Any]]]:
        cells = ", ".join(f"json_extract(row, '$.{name}')" for name in names)
        query = f"""SELECT deal, budget, {cells} FROM rows
            WHERE run = ? AND (deal, budget) > (?, ?) ORDER BY deal, budget LIMIT {_ROWS_AT_ONCE}"""
        after = 0, 0
        while found := self._ask(query, run, *after):
            yield zip(*found, strict=True)
            after = found[-1][:2]

    def _blocks(self, run: int, names: Sequence[str]) -> Iterator[Iterable[Iterable[Any]]]:
        if self._format == 1:
            return
        query = "SELECT first, last, budget, columns FROM blocks WHERE run = ? ORDER BY first"
        for first, last, budget, packed in self._ask(query, run):
            columns = json.loads(zlib.decompress(packed))
            deals = range(first, last + 1)
            gaps = [None] * len(deals)
            yield deals, [budget] * len(deals), *(columns.get(name, gaps) for name in names)

    def add(self, records: Iterable[Stored]) -> None:
        for record in records:
            *key, contents = record
            text = json.dumps(contents)
            if isinstance(record, StoredRow):
                self._waiting["rows VALUES (?, ?, ?, ?)"].append((*key, text))
            else:
                # Blocks come too fast for the best compression.
                table, level = ("blocks", 1) if isinstance(record, StoredBlock) else ("tallies", 6)
                packed = zlib.compress(text.encode(), level)
                self._waiting[f"{table} VALUES (?, ?, ?, ?, ?)"].append((*key, packed))

    def longest_tally(self, run: int, list_: str, first: int, last: int) -> StoredTally | None:
        """Of those that begin at `first` and do not go beyond `last`."""
        query = """SELECT * FROM tallies
            WHERE run = ? AND list = ? AND first = ? AND last <= ? ORDER BY last DESC LIMIT 1"""
        return next(map(_decoded, self._ask(query, run, list_, first, last)), None)

    def next_edge(self, run: int, deal: int, longest: int) -> int | None:
        """The first deal after this one at which a chunk of consecutive ones begins or is over."""
        query = """SELECT min(CASE WHEN first > ?2 THEN first ELSE last + 1 END) FROM tallies
            WHERE run = ?1 AND list = '' AND first BETWEEN ?2 - ?3 AND ?2 + ?3 AND last >= ?2"""
        edge: int | None = self._ask(query, run, deal, longest)[0][0]
        return edge

    def every_tally(self, run: int) -> Iterator[StoredTally]:
        query = "SELECT * FROM tallies WHERE run = ? ORDER BY first, last DESC"
        return map(_decoded, self._ask(query, run))

    def has_work(self) -> bool:
        self.commit()
        finished = "SELECT 1 FROM rows WHERE budget >= 0 UNION ALL SELECT 1 FROM blocks"
        return bool(self._ask(f"{finished} UNION ALL SELECT 1 FROM tallies LIMIT 1"))

    def copy_to(self, path: Path) -> None:
        self.commit()
        with closing(sqlite3.connect(path)) as copy:
            self._connection.backup(copy)

    def close(self) -> None:
        self._connection.close()

    def _ask(self, query: str, *values: object) -> list[Any]:
        return self._transact(lambda: self._connection.execute(query, values))

    def _transact(self, work: Callable[[], sqlite3.Cursor]) -> list[Any]:
        """It waits for a lock as long as that takes: here, since SQLite would not hear Ctrl-C."""
        with ExitStack() as waiting:
            tries = 0
            while True:
                try:
                    with self._connection:
                        return work().fetchall()
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                        raise
                if tries == 0:
                    waiting.enter_context(handling(stop_signals(), signal.default_int_handler))
                elif tries == _SILENT_TRIES:
                    note("Waiting for another program to let go of the store.")
                tries += 1


class _TemporaryStore(Store):
    """Nobody has asked for it, so it must cost no run. When its disk fails, it keeps no more."""

    def __init__(self, room: int | None) -> None:
        super().__init__(sqlite3.connect(""), None)
        if room is not None:
            [[page_size]] = self._ask("PRAGMA page_size")
            self._ask(f"PRAGMA max_page_count = {room // page_size + 1}")

    def add(self, records: Iterable[Stored]) -> None:
        if not self.has_overflowed:
            super().add(records)

    def _transact(self, work: Callable[[], sqlite3.Cursor]) -> list[Any]:
        try:
            return super()._transact(work)
        except sqlite3.OperationalError:
            if self.has_overflowed:
                raise
        self.close()  # which frees the disk
        self.has_overflowed = True
        self._connection = sqlite3.connect(":memory:")
        self._add_tables()
        return super()._transact(work)


@contextmanager
def open_store(path: Path | None, room: int | None = None) -> Iterator[Store]:
    """Without a path it is a temporary file of at most `room` bytes, which SQLite removes."""
    try:
        with ExitStack() as stack:
            if path:
                # A relative name could be :memory:.
                connection = sqlite3.connect(path.absolute(), timeout=_SECONDS_IN_A_TRY)
                store = Store(stack.enter_context(closing(connection)), path)
            else:
                store = stack.enter_context(closing(_TemporaryStore(room)))
            stack.callback(store.commit)
            yield store
    except (sqlite3.Error, zlib.error) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise InputError(f"{path} {_NOT_A_STORE}") from None
        raise InputError(f"the store {path or 'in the temporary folder'}: {error}") from None


def _decoded(found: tuple[int, str, int, int, bytes]) -> StoredTally:
    return StoredTally(*found[:-1], json.loads(zlib.decompress(found[-1])))


def _rows_in(block: tuple[int, int, int, int, bytes]) -> Iterator[StoredRow]:
    run, first, _, budget, packed = block
    columns = json.loads(zlib.decompress(packed))
    for deal, cells in enumerate(zip(*columns.values(), strict=True), first):
        yield StoredRow(
            run, deal, budget, dict(zip(["deal", *columns], [deal, *cells], strict=True))
        )
