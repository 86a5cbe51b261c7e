"""Simulating deals in a batch."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dealkit.batch.job import Chunk, Settings, Summary, tidy_table
from dealkit.cards import SUIT_NAMES
from dealkit.jit.kernel import Integers, Records
from dealkit.prose import counted
from dealkit.stats.formatting import format_estimate, format_percent, format_table
from dealkit.stats.intervals import Estimate, as_json, mean
from dealkit.stats.moments import Moments, moments
from dealkit.system.threads import Stop
from solo_sim.compiled.notation import written_moves
from solo_sim.compiled.outcomes import CELLS, SHAPE, describe_cells, gain_range
from solo_sim.jobs.figures import ALL, Group, Statistics, figures_of
from solo_sim.jobs.tallies import HAND_COLUMNS, TallyJob, hand_columns
from solo_sim.plain.cards import PACK, SEATS
from solo_sim.plain.settlement import GAMES
from solo_sim.players.names import caveats
from solo_sim.players.seating import House, Seating
from solo_sim.players.simulation import simulate
from solo_sim.players.styles import Player

_CARDS = pd.CategoricalDtype(list(map(str, PACK)))
_GAME_OF, _DECLARER_OF, *_ = np.indices(SHAPE).reshape(len(SHAPE), CELLS)  # by cell


@dataclass(frozen=True)
class SimulateJob(TallyJob):
    """The tally counts each cell, and ends in the moments of what each bid gains."""

    command = "solo simulate"

    players: Sequence[Player]
    house: House
    with_rows: bool = False
    with_moves: bool = False
    with_hands: bool = False

    @property
    def everyone(self) -> Sequence[Player]:
        return self.players

    @property
    def choices(self) -> Settings:
        return self.house.settings(self.players, players=[player.name for player in self.players])

    @property
    def written_settings(self) -> Settings:
        """One name stands for all four, as in `--players`."""
        settings, (name, *others) = super().written_settings, {p.name for p in self.players}
        return settings if others else {**settings, "players": name}

    @property
    def empty_tally(self) -> Integers:
        return np.zeros(CELLS + len(BID_GAMES) * len(Moments._fields), object)

    @cached_property
    def seating(self) -> Seating:
        return Seating(self.players, self.house)

    def play(self, deals: Integers, stop: Stop) -> tuple[Integers, pd.DataFrame | None]:
        results = simulate(deals, self.seating, stop)
        counts = np.bincount(results["cell"], minlength=CELLS)
        gains = self._gains_over_passing(deals, results["cell"], stop)
        tally = np.concatenate([counts.astype(object), np.array(gains, object).ravel()])
        return tally, self._rows(deals, results) if self.with_rows else None

    def summarise(self, total: Chunk) -> Summary:
        return summarise(total, self.seating)

    def _gains_over_passing(self, deals: Integers, cells: Integers, stop: Stop) -> list[Moments]:
        """Play some of the deals again, with the declarer made to pass."""
        chosen = np.flatnonzero(deals & (REPLAYED_ONE_IN - 1) == 0)  # far quicker than %
        played = cells[chosen].astype(np.intp)
        games, declarers = _GAME_OF[played], _DECLARER_OF[played]
        passed = simulate(deals[chosen], self.seating, stop, declarers)
        pays = self.house.payments
        gains = pays[played, declarers] - pays[passed["cell"], declarers]
        return [moments(gains[games == GAMES.index(game)]) for game in BID_GAMES]

    @cached_property
    def _cells(self) -> pd.DataFrame:
        cells = describe_cells(range(CELLS), self.house.tariff).reset_index(drop=True)
        return cells.astype(dict.fromkeys(("game", "trumps", "ending", "ending_by"), "category"))

    def _rows(self, deals: Integers, results: Records) -> pd.DataFrame:
        cells = results["cell"].astype(np.intp)
        columns: dict[str, Any] = {"deal": deals}
        for name, by_cell in self._cells.items():
            columns[str(name)] = by_cell.array.take(cells)
            if name == "trumps":
                columns["called"] = pd.Categorical.from_codes(results["called"], dtype=_CARDS)
                columns["tricks"] = results["tricks"].astype(np.int64)
        if self.with_hands:
            columns |= hand_columns(deals, self.house)
        if self.with_moves:
            columns["moves"] = [" ".join(written_moves(result)) for result in results]
        return pd.DataFrame(columns, copy=False)


BID_GAMES = ("question", "solo", "large")
REPLAYED_ONE_IN = 16  # a power of two

_LABELS: dict[Group, str] = {
    (ALL, ALL, ALL): "All games",
    **{(game, ALL, ALL): game.title() for game in GAMES},
    **{(ALL, suit, ALL): f"In {name}" for suit, name in SUIT_NAMES.items()},
    **{(ALL, ALL, seat): f"By seat {seat}" for seat in SEATS},
}

_TABLES: dict[str, dict[str, str]] = {
    "Games, and how the declarer fared": {
        "count": "Deals",
        "frequency": "% of deals",
        "win_rate": "% won",
        "declarer_pay": "Cents a game",
    },
    "Matadors and the first, in % of those games": {
        "matadors": "Matadors",
        "first_by_declarers": "First, declarers",
        "first_by_defenders": "First, defenders",
    },
    "Tou, in % of those games": {
        "tou_by_declarers_made": "Declarers made",
        "tou_by_declarers_failed": "Declarers failed",
        "tou_by_defenders_made": "Defenders made",
        "tou_by_defenders_failed": "Defenders failed",
    },
}

_FORMATS: dict[str, Callable[[Estimate], str]] = {
    "count": lambda count: f"{count.value:,}",
    "declarer_pay": format_estimate,
}


def summarise(total: Chunk, seating: Seating) -> Summary:
    house = seating.house
    groups, seats, *_ = figures_of(total.tally[:CELLS], house.tariff)
    for game, gain in zip(BID_GAMES, total.tally[CELLS:].reshape(len(BID_GAMES), -1), strict=True):
        groups[game, ALL, ALL]["gain_over_passing"] = mean(*gain).within(*gain_range(house.tariff))
    notes = caveats(seating.players, house.rules, house.tariff) + house.premise.in_words()

    tidy = [(*group, name, *figure) for group in groups for name, figure in groups[group].items()]
    tidy += [(ALL, ALL, seat, "pay", *pay) for seat, pay in zip(SEATS, seats, strict=True)]
    json: dict[str, object] = {
        "deals": seats[0].n,
        "games": {game: as_json(groups[game, ALL, ALL]) for game in GAMES},
        "seats": [pay.as_json() for pay in seats],
        "notes": notes,
    }
    tables = _as_text(groups, seats, [player.name for player in seating.players])
    text = "\n\n".join([tables, *map(paragraph, notes)])
    if total.rows is not None and HAND_COLUMNS[0] in total.rows:
        json["hands"] = hands = total.rows[HAND_COLUMNS].iloc[0].tolist()
        text += f"\n\nhands: {' / '.join(hands)}"
    if total.rows is not None and "moves" in total.rows:
        json["moves"] = moves = total.rows["moves"].item()
        text += "\n\n" + textwrap.fill(moves, width=80)
    return Summary(text, json, tidy_table(["game", "trumps", "seat"], tidy), seats)


def paragraph(note: str) -> str:
    return textwrap.fill(note, width=80, break_on_hyphens=False)


def _as_text(groups: dict[Group, Statistics], seats: list[Estimate], players: Sequence[str]) -> str:
    paragraphs = [f"Solo, {counted(seats[0].n, 'deal')}. Brackets hold 95% intervals."]
    for title, columns in _TABLES.items():
        rows = (
            (label, *(_FORMATS.get(name, format_percent)(groups[group][name]) for name in columns))
            for group, label in _LABELS.items()
        )
        paragraphs.append(title + "\n" + format_table(["", *columns.values()], rows))
    gains = ((game.title(), groups[game, ALL, ALL]["gain_over_passing"]) for game in BID_GAMES)
    paragraphs.append(
        f"What a bid gains over passing, from replaying every {REPLAYED_ONE_IN}th deal without it\n"
        + format_table(
            ["", "Games", "Cents a game"],
            ((game, f"{gain.n:,}", format_estimate(gain)) for game, gain in gains),
        )
    )
    pays = (format_estimate(pay, digits=3) for pay in seats)
    by_seat = format_table(
        ["Seat", "Player", "Cents a deal"], zip(SEATS, players, pays, strict=True)
    )
    return "\n\n".join([*paragraphs, by_seat])
