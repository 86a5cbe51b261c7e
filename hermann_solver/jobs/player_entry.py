"""A player in a batch."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from time import thread_time

from dealkit.batch.store import Row
from dealkit.errors import located
from dealkit.jit.splitmix import players_stream
from dealkit.system.threads import Stop
from hermann_solver.jobs.entry import Entry
from hermann_solver.plain import engine
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.position import Rules
from hermann_solver.plain.starts import Start, label, starting_position
from hermann_solver.players.names import Player, ignored_by
from hermann_solver.players.referee import play_bot, play_built_in

MEMORY = 250_000_000  # the longest search for a plan, and the prover
WON_BY_THE_PLANNER = 1  # so that the game needs every kernel


@dataclass(frozen=True)
class PlayerEntry(Entry):
    command = "hermann simulate"

    rules: Rules
    player: Player
    effort: int
    seed: int = 0

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def choices(self) -> dict[str, object]:
        return {
            "rules": self.rules._asdict(),
            "player": self.name,
            **({"contents": contents} if (contents := self.player.fingerprint) else {}),
            "effort": self.effort,
            "seed": self.seed,
        }

    @property
    def unkeyed(self) -> set[str]:
        return ignored_by(self.name)

    @property
    def files(self) -> list[Path]:
        return self.player.files

    @property
    def uses_seed(self) -> bool:
        return "seed" not in self.unkeyed

    @property
    def budget(self) -> int:
        return 0

    @property
    def memory(self) -> int:
        return MEMORY

    def unfinished_row(self, start: Start) -> Row:
        unknown = {"won": None, "piled": None}
        return {"deal": label(start), **unknown, "length": 0, "seconds": 0.0, "moves": ""}

    def row(self, start: Start, stop: Stop) -> Row:
        if not self.player.script:
            _load_kernels(self.player)
        position = starting_position(start, self.rules)
        random_state = int(players_stream(start if isinstance(start, int) else 0, self.seed))
        began = thread_time()
        with located(f"player {self.name}, deal {label(start)}"):
            if self.player.script:
                line, end = play_bot(self.player.script, position, random_state, stop)
            else:
                line, end = play_built_in(self.player, position, self.effort, random_state, stop)
        return {
            "deal": label(start),
            "won": int(end.is_won),
            "piled": len(end.pile),
            "length": len(line),
            "seconds": round(thread_time() - began, 4),
            "moves": format_line(line),
        }


@cache
def _load_kernels(player: Player) -> None:
    """So that no game's seconds include compiling or loading them."""
    play_built_in(player, engine.lay_out(WON_BY_THE_PLANNER, Rules()))
