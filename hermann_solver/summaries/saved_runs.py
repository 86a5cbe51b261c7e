"""The rows of solvers and players, from files of rows and from stores."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import isfinite, nan
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dealkit.batch.saved_runs import (
    FileLayout,
    SavedSettings,
    as_setting,
    one_of,
    read_rows,
    saved_settings,
    unnumbered,
)
from dealkit.batch.store import open_store
from dealkit.deals import LAST_DEAL
from dealkit.errors import InputError, located
from dealkit.files.cells import Cells, Row
from dealkit.files.drafts import is_sqlite
from dealkit.files.formats import as_written
from dealkit.files.spreadsheets import decimal_in_column, whole_in_column
from dealkit.jit.arrays import Integers
from dealkit.stats.paired import RESULTS
from hermann_solver.jobs.columns import NO_TIMING, PLAYER_COLUMNS, SOLVER_COLUMNS, TIMING
from hermann_solver.plain.position import PACK, Rules
from hermann_solver.players.settings import ignored_by
from hermann_solver.solving.names import LARGEST_BUDGET
from hermann_solver.summaries.merging import Part, Run, Source, merged
from hermann_solver.summaries.saved_rows import UNFINISHED, GameRows, SearchRows

_SOLVE, _SIMULATE = "hermann solve", "hermann simulate"  # a comparison stores its rows under these
_LAYOUT = FileLayout(
    needed={
        _SOLVE: ("result", "positions", "length", "solver", "rules", "budget"),
        _SIMULATE: ("piled", "won", "player", "rules"),
    },
    results=("deal", "name", *SOLVER_COLUMNS, *PLAYER_COLUMNS),
    settings=(
        *("solver", "player", "rules", "weights", "contents", "budget", "shorten", "effort"),
        *("remove_luck", "seed", "picked", "code", "version"),
    ),
    numbers=("budget", "effort", "seed"),
    switches=("shorten", "remove_luck", "picked"),
)
_COUNTS = range(LARGEST_BUDGET + 1)
_DEALS = range(1, LAST_DEAL + 1)
_STORED = {
    _SOLVE: ("result", "positions", "length", "seconds", TIMING),
    _SIMULATE: ("piled", "luck"),
}


class Runs(NamedTuple):
    solvers: dict[SavedSettings, Run[SearchRows]]
    players: dict[SavedSettings, Run[GameRows]]
    budgets: dict[SavedSettings, set[int]]  # all that a solver was given


def read_runs(paths: Sequence[Path]) -> Runs:
    """A deal counts once in a run, however many files have it. Budgets do not part runs.

    A picked deal may have been chosen for its result. So it counts only where the run also has it
    among consecutive deals, as when an unknown deal was tried again with a larger budget.
    """
    reader = _Reader()
    for path in paths:
        if is_sqlite(path):
            reader.read_store(path)
        else:
            read_rows(path, _LAYOUT, partial(reader.take_cells, path))
    return reader.runs()


class _Reader:
    def __init__(self) -> None:
        self._solvers = defaultdict[SavedSettings, list[Part[SearchRows]]](list)
        self._players = defaultdict[SavedSettings, list[Part[GameRows]]](list)
        self._budgets = defaultdict[SavedSettings, set[int]](set)
        self._positions: dict[str, int] = {}  # the number that stands for each
        self._timings: dict[Path, int] = {}  # likewise

    def runs(self) -> Runs:
        positions = list(self._positions)
        return Runs(
            {run: merged(parts, positions) for run, parts in self._solvers.items()},
            {run: merged(parts, positions) for run, parts in self._players.items()},
            self._budgets,
        )

    def read_store(self, path: Path) -> None:
        has_rows = False
        with open_store(path) as store, located(path):
            for run in store.runs():
                if run.command not in _STORED:
                    continue
                settings = saved_settings(run.settings, _LAYOUT)
                as_rows = _stored_searches if run.command == _SOLVE else _stored_games
                for columns in store.columns_of(run.id, _STORED[run.command]):
                    has_rows = True
                    deals = self._stored_deals(columns["deal"])
                    self._add(settings, as_rows(deals, columns), Source(path), is_stored=True)
            if not has_rows:
                raise InputError("this store has no deal of Hermann")

    def take_cells(self, path: Path, command: str, settings: SavedSettings, batch: Cells) -> None:
        as_rows = _searches if command == _SOLVE else _games
        for of_entry, cells in batch.groups(["name"], partial(_of_entry, command, settings)):
            deals = cells.wholes("deal", _DEALS, self._deal_in)
            source = Source(path, cells.unit, cells.numbers)
            rows = as_rows(deals, cells)
            if isinstance(rows, SearchRows) and "name" in cells.columns:
                rows = self._with_times(rows, path, cells)
            self._add(of_entry, rows, source, is_stored=False)

    def _with_times(self, rows: SearchRows, path: Path, cells: Cells) -> SearchRows:
        """Only a comparison times its solvers side by side."""
        timing = self._timings.setdefault(path, 1 + len(self._timings))
        seconds = cells.each(["seconds"], _seconds_in, float)
        return replace(rows, timings=np.full(len(rows), timing), seconds=seconds)

    def _deal_in(self, row: Row) -> int:
        if re.fullmatch(r"[\d\s.,_'\u2019]*(E\+\d+)?", row["deal"], re.I):
            return whole_in_column(row, "deal", _DEALS)
        return self._number_of(as_written(row["deal"]))

    def _stored_deals(self, keys: list[int | str]) -> Integers:
        if str in set(map(type, keys)):
            keys = [self._number_of(key) if isinstance(key, str) else key for key in keys]
        return np.array(keys, np.int64)

    def _number_of(self, position: str) -> int:
        return self._positions.setdefault(position, -1 - len(self._positions))

    def _add(
        self, settings: SavedSettings, rows: SearchRows | GameRows, source: Source, is_stored: bool
    ) -> None:
        run, picked = _without_ignored(settings)
        is_picked = picked == "yes"
        is_trusted = is_stored and picked is not None  # nobody filters a store
        if isinstance(rows, SearchRows):
            self._solvers[run].append(Part(rows, source, is_picked, is_trusted))
            self._budgets[run].update(np.unique(rows.budgets).tolist())
        else:
            self._players[run].append(Part(rows, source, is_picked, is_trusted))


def _stored_searches(deals: Integers, columns: Mapping[str, list[Any]]) -> SearchRows:
    return SearchRows(
        deals,
        results=np.fromiter(map(RESULTS.index, columns["result"]), np.int8),
        positions=np.array(columns["positions"], np.int64),
        lengths=np.array(columns["length"], np.int64),
        budgets=np.array(columns["budget"], np.int64).clip(min=0),
        timings=np.array([timing or NO_TIMING for timing in columns[TIMING]], np.int64),
        seconds=np.array(columns["seconds"], float),
    )


def _stored_games(deals: Integers, columns: Mapping[str, list[Any]]) -> GameRows:
    piled = np.nan_to_num(np.array(columns["piled"], float), nan=UNFINISHED)
    return GameRows(deals, piled.astype(np.int64), np.array(columns["luck"], float))


def _searches(deals: Integers, cells: Cells) -> SearchRows:
    return SearchRows.untimed(
        deals,
        results=cells.each(["result"], _result_in, np.int8),
        positions=cells.wholes("positions", _COUNTS),
        lengths=cells.wholes("length", _COUNTS),
        budgets=cells.wholes("budget", _COUNTS),
    )


def _games(deals: Integers, cells: Cells) -> GameRows:
    piled = cells.each(["piled", "won"], _piled_in, np.int64)
    finished = np.flatnonzero(piled != UNFINISHED)
    luck = np.full(len(cells), nan)
    luck[finished] = cells.only(finished).each(["luck"], _luck_in, float)
    return GameRows(deals, piled, luck)


def _result_in(row: Row) -> int:
    return RESULTS.index(one_of(row, "result", RESULTS))


def _piled_in(row: Row) -> int:
    if not row["piled"] and not row["won"]:
        return UNFINISHED
    piled = whole_in_column(row, "piled", range(len(PACK) + 1))
    if whole_in_column(row, "won", range(2)) != (piled == len(PACK)):
        raise InputError(f"won does not fit {piled} cards piled")
    return piled


def _seconds_in(row: Row) -> float:
    """A time that is missing or mangled counts as not measured. No other figure needs it."""
    try:
        seconds = float(row.get("seconds", "").replace(",", "."))
    except ValueError:
        return 0
    return seconds if isfinite(seconds) else 0


def _luck_in(row: Row) -> float:
    return decimal_in_column(row, "luck") if row.get("luck") else nan


def _of_entry(command: str, settings: SavedSettings, row: Row) -> SavedSettings:
    """A row's settings, without the budget. In a comparison, `name` says whose row it is."""
    kind = "solver" if command == _SOLVE else "player"
    texts = dict(settings)
    Rules.parse(texts["rules"].split())
    name = as_setting(row.get("name", ""))
    before, is_listed, _ = f",{texts[kind].lower()},".partition(f",{name.lower()},")
    if is_listed:
        texts = _with_own_files(texts, before.count(",") + 1) | {kind: name}
    others = (item for item in texts.items() if item[0] not in ("solver", "player", "budget"))
    return (kind, texts[kind]), *others


def _with_own_files(texts: dict[str, str], number: int) -> dict[str, str]:
    """As if this entry had run alone: its `weights_2` are `weights`, and the others' are gone."""
    own = {}
    for name, text in texts.items():
        setting = unnumbered(name)
        if setting not in ("weights", "contents"):
            own[name] = text
        elif name in (setting, f"{setting}_{number}"):
            own[setting] = text
    return own


def _without_ignored(settings: SavedSettings) -> tuple[SavedSettings, str | None]:
    """The settings that tell runs apart, and that of `picked` if there is one."""
    texts = dict(settings)
    ignored = {"picked", "remove_luck"}
    if "player" in texts:
        ignored |= ignored_by(texts["player"])
    kept = tuple((name, text) for name, text in settings if name not in ignored)
    return kept, texts.get("picked")
