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
from dealkit.prose import counted
from dealkit.stats.formatting import format_estimate, format_interval, format_percent, format_table
from dealkit.stats.intervals import Estimate, as_json, bracketed_rate, exact, mean, rate, withheld
from dealkit.system.threads import Stop
from hermann_solver.compiled.board import CARDS
from hermann_solver.compiled.column import SERIES
from hermann_solver.jobs.rows import DealRows, Entry, RowJob, wrapped_moves
from hermann_solver.plain import engine
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.position import Rules
from hermann_solver.plain.starts import Start, label, starting_position
from hermann_solver.players.luck import luck
from hermann_solver.players.names import Player
from hermann_solver.players.referee import play_bot, play_built_in

LUCK_DIGITS = 4
LUCK_UNITS: int = 10**LUCK_DIGITS  # in a win
MEMORY = 250_000_000  # the longest search for a plan, and the prover
WON_BY_THE_PLANNER = 1  # so that the game needs every kernel


@dataclass(frozen=True)
class PlayerEntry(Entry):
    command = "hermann simulate"

    rules: Rules
    player: Player
    effort: int
    seed: int = 0
    removes_luck: bool = False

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
            **({"remove_luck": True} if self.removes_luck else {}),
            "seed": self.seed,
        }

    @property
    def unkeyed(self) -> set[str]:
        return self.player.ignored_settings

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
        unknown = {"won": None, "piled": None} | ({"luck": None} if self.removes_luck else {})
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
        seconds, deal = thread_time() - began, start if isinstance(start, int) else None
        lucky = round(luck(position, deal, line), LUCK_DIGITS) if self.removes_luck else None
        return {
            "deal": label(start),
            "won": int(end.is_won),
            "piled": len(end.pile),
            **({"luck": lucky} if self.removes_luck else {}),
            "length": len(line),
            "seconds": round(seconds, 4),
            "moves": format_line(line),
        }


@cache
def _load_kernels(player: Player) -> None:
    """So that no game's seconds include compiling or loading them."""
    play_built_in(player, engine.lay_out(WON_BY_THE_PLANNER, Rules()))


def score_of(row: Row) -> int:
    """A game's win less its luck, as a whole number."""
    return round(float(row.get("won", 0) - row.get("luck", 0)) * LUCK_UNITS)


def mean_score(
    total: int, total_of_squares: int, games: int, unfinished: int, least: int = 0
) -> Estimate:
    """In wins. Each game that was left unfinished may have added anything from `least` to 1."""
    score = mean(total, total_of_squares, games).scaled(1 / LUCK_UNITS)
    if unfinished and score.low is not None and score.high is not None:
        share = unfinished / (games + unfinished)
        low, high = (1 - share) * score.low + share * least, (1 - share) * score.high + share
        return Estimate(None, low, high, games + unfinished)
    return score


BANDS = [range(start, min(start + SERIES, CARDS + 1)) for start in range(0, CARDS + 1, SERIES)]
_RESULTS: dict[object, str] = {1: "won", 0: "lost", None: "unknown"}


class SimulateJob(RowJob):
    command = "hermann simulate"

    def tally(self, deals: Sequence[DealRows]) -> Integers:
        """The games by cards piled, and then the sums of their scores and of the squares."""
        counts = np.bincount(np.array([row["piled"] for [row] in deals], int), minlength=CARDS + 1)
        scores = [score_of(row) for [row] in deals]
        return np.append(counts, [sum(scores), sum(score**2 for score in scores)])

    def summarise(self, total: Chunk) -> Summary:
        return _summary(total, self.is_picked, "remove_luck" in self.choices)


def _summary(total: Chunk, is_picked: bool, removes_luck: bool) -> Summary:
    counts, piled = total.tally[:-2], np.arange(CARDS + 1)
    deals, won = total.finished, int(counts[CARDS])
    begun = deals + total.unfinished
    figures = {
        "won": exact(won, begun),
        "win_rate": bracketed_rate(won, total.unfinished, begun),
        "mean_piled": mean(int(counts @ piled), int(counts @ piled**2), deals).within(0, CARDS),
    }
    if removes_luck:
        scores, squares = total.tally[-2:].tolist()
        figures["adjusted_win_rate"] = mean_score(scores, squares, deals, total.unfinished)
    frequencies = [rate(int(count), deals) for count in counts]
    if is_picked:
        figures |= {name: withheld(figures[name]) for name in figures if name != "won"}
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
    headline = figures.get("adjusted_win_rate", figures["win_rate"])
    table = tidy_table(["piled"], tidy)
    return Summary("\n\n".join(paragraphs), json, table, [headline], is_adjusted=removes_luck)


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
    adjusted = ""
    if without_luck := figures.get("adjusted_win_rate"):
        adjusted = f"With the luck taken out: {format_estimate(without_luck, 100, unit='%')}\n"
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
        f"{adjusted}Cards piled, on average: {format_estimate(figures['mean_piled'], digits=1)}",
        format_table(["Cards piled", "Deals", "% of deals"], rows),
    ]
