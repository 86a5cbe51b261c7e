"""The rows of solvers and players, from files of rows and from stores."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from dealkit.batch.store import open_store
from dealkit.deals import LAST_DEAL, in_deal_order
from dealkit.errors import InputError, located
from dealkit.files.drafts import is_sqlite
from dealkit.files.spreadsheets import whole
from dealkit.pages.runs import (
    Columns,
    CsvRow,
    Facts,
    as_setting,
    as_written,
    facts_of,
    one_of,
    read_rows,
)
from hermann_solver.jobs.solve import RESULTS
from hermann_solver.plain.position import PACK, Rules
from hermann_solver.solving.names import LARGEST_BUDGET

_COLUMNS = Columns(
    needed={
        "hermann solve": ("result", "positions", "length", "solver", "rules", "budget"),
        "hermann simulate": ("piled", "won", "player", "rules"),
    },
    results=("deal", "name", "result", "positions", "won", "piled", "length", "seconds", "moves"),
    settings=(
        *("solver", "player", "rules", "weights", "contents", "budget", "shorten", "effort"),
        *("seed", "picked", "code", "version"),
    ),
    numbers=("budget", "effort", "seed"),
    switches=("shorten", "picked"),
)
_COUNTS = range(LARGEST_BUDGET + 1)

Deal = int | str
Piled = int | None  # the cards piled in a game, or None if it was interrupted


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
    return min(
        (row.budget for row in rows if row.ran_out), default=max(1, *(r.budget for r in rows))
    )


class Runs:
    """A deal counts once in a run, however many files have it. Budgets do not part runs.

    A picked deal may have been chosen for its result. So it counts only where the run also has it
    among consecutive deals, as when an unknown deal was tried again with a larger budget.
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        self.solvers: dict[Facts, dict[Deal, Solved]] = defaultdict(dict)
        self.players: dict[Facts, dict[Deal, Piled]] = defaultdict(dict)
        self.unpicked: dict[Facts, set[Deal]] = defaultdict(set)
        self.budgets: dict[Facts, set[int]] = defaultdict(set)  # all that a solver was given
        self._unmarked: dict[Facts, set[Deal]] = defaultdict(set)  # of the file being read
        for path in paths:
            if is_sqlite(path):
                self._read_store(path)
            else:
                read_rows(path, _COLUMNS, self._take_row)
            self._judge_unmarked()

    def _judge_unmarked(self) -> None:
        """A file that does not say whether its deals were picked is trusted if none is missing."""
        for facts, deals in self._unmarked.items():
            numbers = [deal for deal in deals if isinstance(deal, int)]
            if numbers and isinstance(in_deal_order(numbers), range):
                self.unpicked[facts].update(numbers)
        self._unmarked.clear()

    def _run_of(self, facts: Facts, deal: Deal) -> Facts:
        """The settings without `picked`, which is noted for the deal."""
        run, picked = tuple(f for f in facts if f[0] != "picked"), dict(facts).get("picked")
        if picked is None:
            self._unmarked[run].add(deal)
        elif picked == "no" and isinstance(deal, int):  # a position file is always picked
            self.unpicked[run].add(deal)
        return run

    def _read_store(self, path: Path) -> None:
        rows = 0
        with open_store(path) as store, located(path):
            for run in store.runs():
                facts = facts_of(run.settings, _COLUMNS)
                for _, deal, budget, row in store.every_row(run.id):
                    rows += 1
                    if "result" in row:
                        solved = Solved(
                            row["result"], row["positions"], row["length"], max(budget, 0)
                        )
                        self._add_solved(facts, deal, solved)
                    else:
                        self._add_piled(facts, deal, row["piled"])
            if not rows:
                raise InputError("this store has no deal of Hermann")

    def _take_row(self, command: str, facts: Facts, row: CsvRow) -> None:
        is_file = not re.fullmatch(r"[\d\s.,_'\u2019]*(E\+\d+)?", row["deal"], re.I)
        deal = as_written(row["deal"]) if is_file else whole(row, "deal", range(1, LAST_DEAL + 1))
        kind, settings = "solver" if command == "hermann solve" else "player", dict(facts)
        Rules.parse(settings["rules"].split())
        name = as_setting(row.get("name", ""))
        if f",{name.lower()}," in f",{settings[kind].lower()},":  # an entry of a comparison
            settings[kind] = name
        others = (
            item for item in settings.items() if item[0] not in ("solver", "player", "budget")
        )
        facts = ((kind, settings[kind]), *others)
        if command == "hermann solve":
            counts = (whole(row, name, _COUNTS) for name in ("positions", "length", "budget"))
            self._add_solved(facts, deal, Solved(one_of(row, "result", RESULTS), *counts))
        elif not row["piled"] and not row["won"]:
            self._add_piled(facts, deal, None)
        else:
            piled = whole(row, "piled", range(len(PACK) + 1))
            if whole(row, "won", range(2)) != (piled == len(PACK)):
                raise InputError(f"won does not fit {piled} cards piled")
            self._add_piled(facts, deal, piled)

    def _add_solved(self, facts: Facts, deal: Deal, solved: Solved) -> None:
        facts = self._run_of(facts, deal)
        self.budgets[facts].add(solved.budget)
        known = self.solvers[facts].setdefault(deal, solved)
        if "unknown" not in (known.result, solved.result) and known[:3] != solved[:3]:
            raise InputError(f"deal {deal} has another result elsewhere, under the same settings")
        self.solvers[facts][deal] = max(known, solved, key=lambda row: row.worth)

    def _add_piled(self, facts: Facts, deal: Deal, piled: Piled) -> None:
        games = self.players[self._run_of(facts, deal)]
        if games.get(deal) is None:
            games[deal] = piled
        elif piled not in (None, games[deal]):
            raise InputError(f"deal {deal} has another result elsewhere, under the same settings")
