"""The rows of solvers and players, from files of rows and from stores."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dealkit.batch.saved_runs import (
    CsvRow,
    FileLayout,
    SavedSettings,
    as_setting,
    one_of,
    read_rows,
    saved_settings,
)
from dealkit.batch.store import StoredRow, open_store
from dealkit.deals import LAST_DEAL
from dealkit.errors import InputError, located
from dealkit.files.drafts import is_sqlite
from dealkit.files.formats import as_written
from dealkit.files.spreadsheets import decimal_in_column, whole_in_column
from dealkit.jit.kernel import Integers
from dealkit.stats.moments import cross_products
from dealkit.stats.paired import RESULTS
from hermann_solver.jobs import simulate, solve
from hermann_solver.jobs.simulate import LUCK_UNITS
from hermann_solver.plain.position import PACK, Rules
from hermann_solver.players.names import ignored_by
from hermann_solver.solving.names import LARGEST_BUDGET

_SOLVE, _SIMULATE = "hermann solve", "hermann simulate"  # a comparison stores its rows under these
_LAYOUT = FileLayout(
    needed={
        _SOLVE: ("result", "positions", "length", "solver", "rules", "budget"),
        _SIMULATE: ("piled", "won", "player", "rules"),
    },
    results=("deal", "name", *solve.COLUMNS, *simulate.COLUMNS),
    settings=(
        *("solver", "player", "rules", "weights", "contents", "budget", "shorten", "effort"),
        *("remove_luck", "seed", "picked", "code", "version"),
    ),
    numbers=("budget", "effort", "seed"),
    switches=("shorten", "remove_luck", "picked"),
)
_COUNTS = range(LARGEST_BUDGET + 1)

Deal = int | str


class Played(NamedTuple):
    piled: int | None  # None if the game was interrupted
    luck: float | None = None

    @property
    def result(self) -> str:
        if self.piled is None:
            return "unknown"
        return "won" if self.piled == len(PACK) else "lost"


def has_luck(games: Collection[Played]) -> bool:
    """Whether the luck of every finished game was measured."""
    finished = [game for game in games if game.piled is not None]
    return bool(finished) and all(game.luck is not None for game in finished)


def luck_products(*players: Sequence[Played]) -> Integers:
    """The `cross_products` of each player's wins and luck, on the deals that all have finished."""
    finished = np.all([[game.piled is not None for game in games] for games in players], axis=0)
    columns = []
    for games in players:
        columns.append(np.array([game.result == "won" for game in games], int)[finished])
        columns.append(np.array([round((game.luck or 0) * LUCK_UNITS) for game in games])[finished])
    return cross_products(*columns)


class Solved(NamedTuple):
    result: str
    positions: int
    length: int
    budget: int

    @property
    def ran_out(self) -> bool:
        """A search that was interrupted is unknown too, but has no positions."""
        return self.result == "unknown" and self.positions > 0

    def result_within(self, budget: int) -> str:
        """A budget only cuts one fixed search short, so a row tells of smaller budgets too."""
        return self.result if min(self.positions, self.budget) <= budget else "unknown"

    @property
    def worth(self) -> tuple[bool, bool, int]:
        """Of two searches of a deal, the one that knows more."""
        return self.result != "unknown", self.ran_out, self.budget


def common_budget(rows: Collection[Solved]) -> int:
    """The largest at which every deal's result is known."""
    spent = [row.budget for row in rows if row.ran_out]
    if spent:
        return min(spent)
    return max(1, *(row.budget for row in rows))


class Runs:
    """A deal counts once in a run, however many files have it. Budgets do not part runs.

    A picked deal may have been chosen for its result. So it counts only where the run also has it
    among consecutive deals, as when an unknown deal was tried again with a larger budget.
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        self.solvers: dict[SavedSettings, dict[Deal, Solved]] = defaultdict(dict)
        self.players: dict[SavedSettings, dict[Deal, Played]] = defaultdict(dict)
        self.unpicked: dict[SavedSettings, set[int]] = defaultdict(set)
        self.budgets: dict[SavedSettings, set[int]] = defaultdict(
            set
        )  # all that a solver was given
        self._unproven: list[
            tuple[SavedSettings, set[int]]
        ] = []  # from files that a user may have cut
        self._interrupted: set[tuple[SavedSettings, Deal]] = set()
        for path in paths:
            self._of_file: dict[SavedSettings, set[int]] = defaultdict(set)  # not marked as picked
            self._is_store = is_sqlite(path)
            if self._is_store:
                self._read_store(path)
            else:
                read_rows(path, _LAYOUT, self._take_row)
            self._unproven += self._of_file.items()
        for run, deals in self._unproven:
            if self._has_no_gap(run, deals):
                self.unpicked[run] |= deals
        for deals in self.unpicked.values():
            if len(deals) == 1:  # it has no gap, but may be all that is left of a filtered file
                deals.clear()

    def _has_no_gap(self, run: SavedSettings, deals: set[int]) -> bool:
        """Rows may have been deleted for their result. Only Ctrl-C leaves a gap of its own."""
        known = self.unpicked[run].union(*(some for of, some in self._unproven if of == run))
        first, last = min(deals), max(deals)
        if first == last:
            return first - 1 in known or first + 1 in known
        before_gaps = (deal for deal in known if deal + 1 not in known and first <= deal < last)
        return all((run, deal) in self._interrupted for deal in before_gaps)

    def _run_of(self, settings: SavedSettings, deal: Deal, is_interrupted: bool) -> SavedSettings:
        """The settings that tell runs apart. Whether the deal was picked is noted for it."""
        run, picked = _without_ignored(settings)
        if picked != "yes" and isinstance(deal, int):  # a position is always picked
            if self._is_store and picked is not None:  # nobody filters a store
                self.unpicked[run].add(deal)
            else:
                self._of_file[run].add(deal)
        if is_interrupted:
            self._interrupted.add((run, deal))
        return run

    def _read_store(self, path: Path) -> None:
        rows = 0
        with open_store(path) as store, located(path):
            for run in store.runs():
                if run.command not in (_SOLVE, _SIMULATE):
                    continue
                settings = saved_settings(run.settings, _LAYOUT)
                for stored in store.every_row(run.id):
                    rows += 1
                    self._take_stored_row(run.command, settings, stored)
            if not rows:
                raise InputError("this store has no deal of Hermann")

    def _take_stored_row(self, command: str, settings: SavedSettings, stored: StoredRow) -> None:
        row = stored.row
        if command == _SOLVE:
            budget = max(stored.budget, 0)
            solved = Solved(row["result"], row["positions"], row["length"], budget)
            self._add_solved(settings, stored.deal, solved)
        else:
            self._add_played(settings, stored.deal, Played(row["piled"], row.get("luck")))

    def _take_row(self, command: str, settings: SavedSettings, row: CsvRow) -> None:
        is_file = not re.fullmatch(r"[\d\s.,_'\u2019]*(E\+\d+)?", row["deal"], re.I)
        deal = (
            as_written(row["deal"])
            if is_file
            else whole_in_column(row, "deal", range(1, LAST_DEAL + 1))
        )
        settings = _of_entry(command, settings, row.get("name", ""))
        if command == _SOLVE:
            solved = Solved(
                result=one_of(row, "result", RESULTS),
                positions=whole_in_column(row, "positions", _COUNTS),
                length=whole_in_column(row, "length", _COUNTS),
                budget=whole_in_column(row, "budget", _COUNTS),
            )
            self._add_solved(settings, deal, solved)
        elif not row["piled"] and not row["won"]:
            self._add_played(settings, deal, Played(None))
        else:
            piled = whole_in_column(row, "piled", range(len(PACK) + 1))
            if whole_in_column(row, "won", range(2)) != (piled == len(PACK)):
                raise InputError(f"won does not fit {piled} cards piled")
            luck = decimal_in_column(row, "luck") if row.get("luck") else None
            self._add_played(settings, deal, Played(piled, luck))

    def _add_solved(self, settings: SavedSettings, deal: Deal, solved: Solved) -> None:
        is_interrupted = solved.result == "unknown" and not solved.ran_out
        run = self._run_of(settings, deal, is_interrupted)
        self.budgets[run].add(solved.budget)
        known = self.solvers[run].setdefault(deal, solved)
        if "unknown" not in (known.result, solved.result) and known[:3] != solved[:3]:
            raise InputError(f"deal {deal} has another result elsewhere, under the same settings")
        self.solvers[run][deal] = max(known, solved, key=lambda row: row.worth)

    def _add_played(self, settings: SavedSettings, deal: Deal, game: Played) -> None:
        games = self.players[self._run_of(settings, deal, game.piled is None)]
        known = games.setdefault(deal, game)
        if None not in (known.piled, game.piled) and known.piled != game.piled:
            raise InputError(f"deal {deal} has another result elsewhere, under the same settings")
        if known.piled is None or game.luck is not None:
            games[deal] = game


# These two are asked the same for millions of rows.


@lru_cache(maxsize=256)
def _of_entry(command: str, settings: SavedSettings, name: str) -> SavedSettings:
    """A row's settings, without the budget. In a comparison, `name` says whose row it is."""
    kind = "solver" if command == _SOLVE else "player"
    texts = dict(settings)
    Rules.parse(texts["rules"].split())
    name = as_setting(name)
    if f",{name.lower()}," in f",{texts[kind].lower()},":
        texts[kind] = name
    others = (item for item in texts.items() if item[0] not in ("solver", "player", "budget"))
    return (kind, texts[kind]), *others


@lru_cache(maxsize=256)
def _without_ignored(settings: SavedSettings) -> tuple[SavedSettings, str | None]:
    """The settings that tell runs apart, and that of `picked` if there is one."""
    texts = dict(settings)
    ignored = {"picked", "remove_luck"}
    if "player" in texts:
        ignored |= ignored_by(texts["player"])
    kept = tuple((name, text) for name, text in settings if name not in ignored)
    return kept, texts.get("picked")
