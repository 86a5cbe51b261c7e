"""A player as an entry, and its columns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dealkit.batch.job import Needs
from dealkit.batch.rows import Arrays, Columns, as_arrays
from dealkit.batch.settings import Settings
from dealkit.batch.store import LARGEST_BLOCK
from dealkit.bots.policies import GAMES_FOR_A_POLICY, batched_bot
from dealkit.errors import located
from dealkit.jit.kernel import Records
from dealkit.jit.splitmix import players_stream
from dealkit.system.compiling import working_seconds
from dealkit.system.threads import Stop
from hermann_solver.jobs.columns import LUCK_DIGITS, PLAYER_COLUMNS, SECONDS_DIGITS
from hermann_solver.jobs.entry import CHUNKS_AHEAD, LARGEST_CHUNK, LARGEST_PILOT, Entry
from hermann_solver.plain.position import Rules
from hermann_solver.plain.starts import Start, label, starting_position
from hermann_solver.players.built_in import RefereedGames, play_deals, play_position, referee_line
from hermann_solver.players.luck import luck
from hermann_solver.players.names import Player
from hermann_solver.players.referee import packed_line, play_bot
from hermann_solver.players.whole_games import OUTCOME
from hermann_solver.vector.policy_games import play_policy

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
        largest = LARGEST_BLOCK if self.takes_whole_chunks() else LARGEST_CHUNK
        is_batched = self.takes_whole_chunks() and self.player.script is not None
        return Needs(
            smallest_chunk=min(GAMES_FOR_A_POLICY, largest) if is_batched else 1,
            largest_chunk=largest,
            chunks_ahead=CHUNKS_AHEAD,
            largest_pilot=LARGEST_PILOT,
            memory=MEMORY,
            files=self.player.files,
            engine=__name__,
            has_bots=self.player.script is not None,
        )

    def takes_whole_chunks(self) -> bool:
        plays_many = self.player.is_quick or batched_bot(self.player.script) is not None
        return plays_many and not self.removes_luck

    def row(self, start: Start, stop: Stop) -> Arrays:
        began = working_seconds()
        with located(f"player {self.player.name}, deal {label(start)}"):
            game = self._play(start, stop)
        row = _rows_of(game.outcomes, working_seconds() - began)
        cells: dict[str, object] = {"moves": game.last_moves}
        if self.removes_luck:
            position = starting_position(start, self.rules)
            cells["luck"] = round(luck(position, _number_of(start), game.last_line), LUCK_DIGITS)
        return row | as_arrays(PLAYER_COLUMNS, cells)

    def rows_in_bulk(self, deals: range, stop: Stop) -> Iterator[Arrays]:
        if not self.takes_whole_chunks():
            yield from super().rows_in_bulk(deals, stop)
            return
        began = working_seconds()
        if bot := batched_bot(self.player.script):
            with located(f"player {self.player.name}"):
                outcomes = play_policy(bot, deals, self.rules, stop)
        else:
            games = play_deals(self.player, self.effort, deals, self.rules, self.seed, stop)
            outcomes = games.outcomes
        if not stop.is_set():
            yield _rows_of(outcomes, working_seconds() - began)

    def _play(self, start: Start, stop: Stop) -> RefereedGames:
        if isinstance(start, int) and not self.player.script:
            deals = range(start, start + 1)
            return play_deals(self.player, self.effort, deals, self.rules, self.seed, stop)
        position = starting_position(start, self.rules)
        random_state = int(players_stream(_number_of(start) or 0, self.seed))
        if not self.player.script:
            return play_position(self.player, self.effort, position, random_state, stop)
        line, _ = play_bot(self.player.script, position, random_state, stop)
        return referee_line(position, packed_line(position, line))


def _number_of(start: Start) -> int | None:
    return start if isinstance(start, int) else None


def _rows_of(outcomes: Records, seconds: float) -> Arrays:
    """The games' whole time is shared out by their decisions, for which their moves stand."""
    cells = {name: outcomes[name] for name in OUTCOME.names or ()}
    decisions = outcomes["length"] + 1
    cells["seconds"] = np.round(seconds * decisions / decisions.sum(), SECONDS_DIGITS)
    return as_arrays(PLAYER_COLUMNS, cells)
