"""Running every entry on the same deals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dealkit.arguments import as_unicode
from dealkit.batch.job import Chunk, Summary
from dealkit.errors import InputError
from dealkit.files.bots import Source
from dealkit.jit.kernel import Integers
from hermann_solver.jobs.compare_summary import summarise
from hermann_solver.jobs.compare_tally import Tally, tally_of
from hermann_solver.jobs.player_entry import PlayerEntry
from hermann_solver.jobs.rows import DealRows, RowJob
from hermann_solver.jobs.solver_entry import SolverEntry
from hermann_solver.plain.position import Rules
from hermann_solver.players.names import names_a_player, parse_player
from hermann_solver.solving.names import parse_solver
from hermann_solver.solving.solve import Method


class CompareJob(RowJob):
    command = "hermann compare"

    @property
    def of_players(self) -> bool:
        return isinstance(self.entries[0], PlayerEntry)

    @property
    def names(self) -> list[str]:
        return [as_unicode(entry.name) for entry in self.entries]

    @property
    def choices(self) -> dict[str, object]:
        settings: dict[str, object] = {}
        for number, entry in enumerate(self.entries, 1):
            for key, value in entry.choices.items():
                settings[f"{key}_{number}" if key in ("weights", "contents") else key] = value
        return settings | {"player" if self.of_players else "solver": self.names}

    def tally(self, deals: Sequence[DealRows]) -> Integers:
        # Python's own integers, since the squares would overflow.
        total = np.zeros((len(self.entries), len(self.entries), len(Tally._fields)), object)
        for rows in deals:
            total += np.array([[tally_of(row, rival) for rival in rows] for row in rows], object)
        return total

    def frame(self, deals: Sequence[DealRows]) -> pd.DataFrame:
        frame = super().frame(deals)
        frame.insert(1, "name", self.names * len(deals))
        return frame

    def summarise(self, total: Chunk) -> Summary:
        return summarise(self.names, total, self.of_players, self.is_picked)


def compare_job(
    names: Sequence[str | Source],
    rules: Rules,
    budget: int,
    effort: int,
    shorten: bool,
    seed: int,
    with_moves: bool,
) -> CompareJob:
    if not names:
        raise InputError("name the solvers or players to compare")
    if len(set(map(names_a_player, names))) != 1:
        raise InputError("solvers see every card and players do not: compare one kind at a time")
    if names_a_player(names[0]):
        players = [PlayerEntry(rules, parse_player(name), effort, seed) for name in names]
        return CompareJob(players, with_moves)
    methods = [Method(parse_solver(str(name)), budget, seed, shorten) for name in names]
    return CompareJob([SolverEntry(rules, method) for method in methods], with_moves)
