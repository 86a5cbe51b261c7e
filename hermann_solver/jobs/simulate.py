"""A player as an entry, and its columns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dealkit.batch.job import Needs
from dealkit.batch.rows import Arrays, Columns, as_arrays
from dealkit.batch.settings import Settings
from dealkit.batch.store import LARGEST_BLOCK
from dealkit.errors import located
from dealkit.jit.arrays import Integers
from dealkit.jit.splitmix import players_stream
from dealkit.system.compiling import working_seconds
from dealkit.system.threads import Stop
from hermann_solver.jobs.columns import LUCK_DIGITS, PLAYER_COLUMNS
from hermann_solver.jobs.entry import CHUNKS_AHEAD, LARGEST_CHUNK, LARGEST_PILOT, Entry
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.position import PACK, Rules
from hermann_solver.plain.starts import Start, label, starting_position
from hermann_solver.players.built_in import RefereedGames, play_deals
from hermann_solver.players.luck import luck
from hermann_solver.players.names import Player
from hermann_solver.players.referee import play_bot, play_built_in

SECONDS_DIGITS = 6
MEMORY = 250_000_000  # the longest search for a plan, and the prover


@dataclass(frozen=True)
class PlayerEntry(Entry):
    command = "hermann simulate"

    rules: Rules
    player: Player
    effort: int
    seed: int = 0
    removes_luck: bool = False

    def columns(self) -> Columns:
        return {
            name: each
            for name, each in PLAYER_COLUMNS.items()
            if name != "luck" or self.removes_luck
        }

    def choices(self) -> Settings:
        choices: dict[str, object] = {"rules": self.rules._asdict(), "player": self.player.name}
        if self.player.fingerprint:
            choices["contents"] = self.player.fingerprint
        choices["effort"] = self.player.effort or self.effort
        if self.removes_luck:
            choices["remove_luck"] = True
        choices["seed"] = self.seed
        return choices

    def stored_choices(self) -> Settings:
        ignored = self.player.ignored_settings
        return {name: value for name, value in self.choices().items() if name not in ignored}

    def needs(self) -> Needs:
        return Needs(
            largest_chunk=LARGEST_BLOCK if self.takes_whole_chunks() else LARGEST_CHUNK,
            chunks_ahead=CHUNKS_AHEAD,
            largest_pilot=LARGEST_PILOT,
            memory=MEMORY,
            files=self.player.files,
            engine=__name__,
            has_bots=self.player.script is not None,
        )

    def takes_whole_chunks(self) -> bool:
        return self.player.is_quick and not self.removes_luck

    def row(self, start: Start, stop: Stop) -> Arrays:
        with located(f"player {self.player.name}, deal {label(start)}"):
            if isinstance(start, int) and not self.player.script and not self.removes_luck:
                rows, games = self._play_deals(range(start, start + 1), stop)
                return rows | as_arrays(PLAYER_COLUMNS, {"moves": games.last_moves})
            return self._play_one(start, stop)

    def rows_in_bulk(self, deals: range, stop: Stop) -> Iterator[Arrays]:
        if not self.takes_whole_chunks():
            yield from super().rows_in_bulk(deals, stop)
            return
        rows, _ = self._play_deals(deals, stop)
        if not stop.is_set():
            yield rows

    def _play_deals(self, deals: range, stop: Stop) -> tuple[Arrays, RefereedGames]:
        """Their whole time is shared out by their decisions, for which their moves stand."""
        began = working_seconds()
        games = play_deals(self.player, self.effort, deals, self.rules, self.seed, stop)
        seconds = working_seconds() - began
        shares = (games.lengths + 1) / (games.lengths.sum() + len(deals))
        return _rows_of(games.piled, games.lengths, seconds * shares), games

    def _play_one(self, start: Start, stop: Stop) -> Arrays:
        deal = start if isinstance(start, int) else None
        position = starting_position(start, self.rules)
        random_state = int(players_stream(deal or 0, self.seed))
        began = working_seconds()
        if self.player.script:
            line, end = play_bot(self.player.script, position, random_state, stop)
        else:
            line, end = play_built_in(self.player, position, self.effort, random_state, stop)
        rows = _rows_of(len(end.pile), len(line), working_seconds() - began)
        cells: dict[str, object] = {"moves": format_line(line)}
        if self.removes_luck:
            cells["luck"] = round(luck(position, deal, line), LUCK_DIGITS)
        return rows | as_arrays(PLAYER_COLUMNS, cells)


def _rows_of(piled: Integers | int, length: Integers | int, seconds: ArrayLike) -> Arrays:
    """Of one game, or of several."""
    cells = {
        "won": piled == len(PACK),
        "piled": piled,
        "length": length,
        "seconds": np.round(np.asarray(seconds), SECONDS_DIGITS),
    }
    return as_arrays(PLAYER_COLUMNS, cells)
