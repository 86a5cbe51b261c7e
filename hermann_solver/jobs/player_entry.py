"""Playing deals in a batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from threading import Event
from time import thread_time

import numpy as np

from dealkit.batch.job import Chunk, Summary
from dealkit.batch.store import Row
from dealkit.errors import located
from dealkit.jit.kernel import Integers
from dealkit.jit.splitmix import players_stream
from dealkit.system.threads import Stop
from hermann_solver.compiled.board import CARDS, pack
from hermann_solver.compiled.lines import replayed
from hermann_solver.jobs.rows import Entry, RowJob
from hermann_solver.jobs.simulate import summarise
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move, format_line
from hermann_solver.plain.position import Position, Rules
from hermann_solver.plain.starts import Source, label, starting_position
from hermann_solver.players import own
from hermann_solver.players.built_in import new_mind
from hermann_solver.players.guide import player_guide
from hermann_solver.players.names import BUILT_IN, Player
from hermann_solver.players.referee import new_game, play_on

DECISIONS_BETWEEN_POLLS = 1
MEMORY = 200_000_000  # the expert's longest search


@dataclass(frozen=True)
class SimulateJob(RowJob):
    command = "hermann simulate"
    budget = 0

    rules: Rules
    player: Player
    effort: int
    seed: int = 0
    with_moves: bool = False

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def choices(self) -> dict[str, object]:
        return {
            "rules": self.rules._asdict(),
            "player": self.name,
            **({"contents": self.player.script.fingerprint} if self.player.script else {}),
            "effort": self.effort,
            "seed": self.seed,
        }

    @property
    def uses_seed(self) -> bool:
        return self.name not in ("greedy", "planner")

    @property
    def entries(self) -> Sequence[Entry]:
        return [self]

    @property
    def memory(self) -> int:
        return MEMORY

    def tally(self, deals: Sequence[Sequence[Row]]) -> Integers:
        return np.bincount(np.array([row["piled"] for [row] in deals], int), minlength=CARDS + 1)

    def summarise(self, total: Chunk) -> Summary:
        return summarise(total, self.is_picked)

    def unfinished_row(self, source: Source) -> Row:
        unknown = {"won": None, "piled": None}
        return {"deal": label(source), **unknown, "length": 0, "seconds": 0.0, "moves": ""}

    def row(self, source: Source, stop: Stop) -> Row:
        """The plain engine replays every game, and says how it ended."""
        if not self.player.file:
            _load_kernels()
        start = starting_position(source, self.rules)
        luck = int(players_stream(source if isinstance(source, int) else 0, self.seed))
        began = thread_time()
        if self.player.script:
            with located(f"player {self.name}, deal {label(source)}"):
                line = own.play_game(self.player.script, start, luck, stop)
            end = engine.replay(start, line)
        else:
            line, end = play_built_in(self.name, start, self.effort, luck, stop)
        return {
            "deal": label(source),
            "won": int(end.is_won),
            "piled": len(end.pile),
            "length": len(line),
            "seconds": round(thread_time() - began, 4),
            "moves": format_line(line),
        }


def play_built_in(
    name: str,
    start: Position,
    effort: int = 1,
    luck: int = 0,
    stop: Event | None = None,
    positions: int | None = None,
) -> tuple[list[Move], Position]:
    seen = pack(start.as_seen())[1]
    game = new_game(*pack(start), seen)
    mind = new_mind(BUILT_IN.index(name), player_guide(), seen, effort, positions)
    while not play_on(game, mind, np.uint64(luck), DECISIONS_BETWEEN_POLLS):
        if stop and stop.is_set():
            break
    return replayed(start, game.line)


@cache
def _load_kernels() -> None:
    """So that no game's seconds include compiling or loading them."""
    play_built_in("random", engine.lay_out(1, Rules()))
