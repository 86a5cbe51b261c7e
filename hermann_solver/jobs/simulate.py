"""The batch `simulate`, and its summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from time import thread_time

import numpy as np
import pandas as pd

from dealkit.batch.job import Chunk, Summary, tidy_table
from dealkit.batch.store import Row
from dealkit.errors import located
from dealkit.jit.kernel import Integers
from dealkit.jit.splitmix import players_stream
from dealkit.stats.formatting import (
    counted,
    format_estimate,
    format_interval,
    format_percent,
    format_table,
)
from dealkit.stats.intervals import Estimate, as_json, bracketed_rate, exact, mean, rate, withheld
from dealkit.system.threads import Stop
from hermann_solver.compiled.board import CARDS
from hermann_solver.compiled.column import SERIES
from hermann_solver.jobs.rows import DealRows, Entry, RowJob, wrapped_moves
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


BANDS = [range(start, min(start + SERIES, CARDS + 1)) for start in range(0, CARDS + 1, SERIES)]
_RESULTS: dict[object, str] = {1: "won", 0: "lost", None: "unknown"}


class SimulateJob(RowJob):
    command = "hermann simulate"

    def tally(self, deals: Sequence[DealRows]) -> Integers:
        """The games by cards piled."""
        return np.bincount(np.array([row["piled"] for [row] in deals], int), minlength=CARDS + 1)

    def summarise(self, total: Chunk) -> Summary:
        return _summary(total, self.is_picked)


def _summary(total: Chunk, is_picked: bool) -> Summary:
    counts, piled = total.tally, np.arange(CARDS + 1)
    deals, won = total.finished, int(counts[CARDS])
    begun = deals + total.unfinished
    figures = {
        "won": exact(won, begun),
        "win_rate": bracketed_rate(won, total.unfinished, begun),
        "mean_piled": mean(int(counts @ piled), int(counts @ piled**2), deals).within(0, CARDS),
    }
    frequencies = [rate(int(count), deals) for count in counts]
    if is_picked:
        figures |= {name: withheld(figures[name]) for name in ("win_rate", "mean_piled")}
        frequencies = list(map(withheld, frequencies))
    json = {"deals": begun, **as_json(figures), "piled": counts.tolist()}
    tidy = [("all", name, *figure) for name, figure in figures.items()]
    tidy += [(str(cards), "frequency", *figure) for cards, figure in enumerate(frequencies)]

    paragraphs = []
    if total.rows is not None:
        json["results"] = total.rows.to_dict("records")
        paragraphs += [_listing(total.rows), *wrapped_moves(total.rows)]
    if begun > 1 or total.rows is None:
        bands = {band: int(counts[band].sum()) for band in BANDS}
        heading = f"Hermann with the face-down cards and the stock unseen, {counted(begun, 'deal')}"
        paragraphs += [
            heading,
            *([f"Won: {won:,}"] if is_picked else _rates(figures, bands, deals)),
        ]
    return Summary(
        "\n\n".join(paragraphs), json, tidy_table(["piled"], tidy), [figures["win_rate"]]
    )


def _listing(rows: pd.DataFrame) -> str:
    return format_table(
        ["Deal", "Result", "Piled", "Moves", "Seconds"],
        (
            (row.deal, _RESULTS[row.won], row.piled or 0, row.length, f"{row.seconds:.3f}")
            for row in rows.itertuples()
        ),
    )


def _rates(figures: dict[str, Estimate], bands: dict[range, int], deals: int) -> list[str]:
    win_rate = figures["win_rate"]
    share = "" if win_rate.value is None else f", or {win_rate.value:.2%}"
    rows = (
        (
            f"{band[0]} to {band[-1]}" if len(band) > 1 else f"all {CARDS}",
            f"{count:,}",
            format_percent(rate(count, deals)),
        )
        for band, count in bands.items()
    )
    return [
        f"Won: {figures['won'].value:,}{share}"
        f" (95% interval {format_interval(win_rate, 100, unit='%')})\n"
        f"Cards piled, on average: {format_estimate(figures['mean_piled'], digits=1)}",
        format_table(["Cards piled", "Deals", "% of deals"], rows),
    ]
