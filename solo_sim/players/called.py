"""A player that a bot or a notebook asks for one move at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from zlib import crc32

from dealkit.errors import InputError
from dealkit.files.named_numbers import WithNumbers
from dealkit.jit.kernel import new_record
from dealkit.jit.splitmix import players_stream
from dealkit.system.threads import Stop
from solo_sim.book.file import book_beside
from solo_sim.compiled.dealing import game_that_fits
from solo_sim.compiled.game import PackedGame
from solo_sim.compiled.notation import move_names
from solo_sim.game import checked_view
from solo_sim.plain.game import Rules, View
from solo_sim.plain.moves import Move
from solo_sim.plain.settlement import Tariff
from solo_sim.players.master.choice import SCORING, score_legal_cards
from solo_sim.players.master.groups import UNIT_BITS
from solo_sim.players.name_parts import PlayerName
from solo_sim.players.names import Names, checked_names, load_players, parse_names
from solo_sim.players.seating import GameConditions, Seating, written_choice


@dataclass(frozen=True)
class CalledPlayer:
    """A built-in one. Its move depends on the view and the seed alone."""

    name: str  # as the user wrote it
    parsed: PlayerName
    effort: int
    seed: int

    is_built_in = True

    def values(self, view: View) -> dict[Move, float]:
        """The network's score for each legal card. The highest is `master`'s choice."""
        game = game_to_move_in(view)
        policies = self._seating_for(view).policies
        if policies.networks is None or view.phase != "card":
            raise InputError("only master and expert have values, and only for a card")
        public = game["public"]
        hand = game["hands"][view.seat - 1]
        scoring = new_record(SCORING)
        legal = score_legal_cards(policies.networks[0], public, hand, scoring)
        scores = scoring["scores"].tolist()
        names = move_names(int(public["trumps"]))
        return {
            names[card]: score / 2**UNIT_BITS
            for card, score in enumerate(scores)
            if legal >> card & 1
        }

    def _seating_for(self, view: View) -> Seating:
        return _kept_seating((self.parsed,), self.effort, view.rules, view.tariff)

    def choose(self, view: View, legal: Sequence[Move] = ()) -> Move:
        game = game_to_move_in(view)
        seating = self._seating_for(view)
        seen = crc32(repr((sorted(view.hand), view.moves)).encode())
        random_state = int(players_stream(seen, self.seed))
        return written_choice(seating, seating.rollouts(Stop()), game, random_state)


class SharedPlayer:
    """A bot in its own phases, and its built-in player in the others."""

    def __init__(
        self, name: str, bot: Any, phases: frozenset[str], otherwise: CalledPlayer
    ) -> None:
        self.name = name
        self.bot = bot
        self._phases = phases
        self._otherwise = otherwise

    def choose(self, view: View, legal: list[Move]) -> Move:
        chooser = self.bot if view.phase in self._phases else self._otherwise
        move: Move = chooser.choose(view, legal)
        return move


def game_to_move_in(view: View) -> PackedGame:
    """Some game that fits the view. Raises InputError unless the view's seat is to move."""
    if checked_view(view).phase == "over":
        raise InputError("the game is over")
    game = game_that_fits(view, 0)
    seat = game["public"]["to_move"] + 1
    if seat != view.seat:
        raise InputError(f"this is the view of seat {view.seat}, and seat {seat} is to move")
    return game


def built_in_seating(players: Names, effort: int, rules: Rules, tariff: Tariff) -> Seating:
    """Of one name or four."""
    return _kept_seating(_built_in_names(*checked_names(players)), effort, rules, tariff)


@lru_cache(maxsize=16)
def _built_in_names(*players: str | WithNumbers) -> tuple[PlayerName, ...]:
    names = tuple(parse_names(players))
    if any(name.bot for name in names):
        raise InputError("only built-in players play games out: a bot plays in simulate")
    return names


def _kept_seating(
    names: tuple[PlayerName, ...], effort: int, rules: Rules, tariff: Tariff
) -> Seating:
    """Kept, as a book takes long to read. A user's file is read again once it is edited."""
    named = [half.path for name in names for half in name.halves if half.path]
    files = [*named, *(book_beside(file, rules) for file in named)]
    edited = sum(file.stat().st_mtime_ns for file in files if file.is_file())
    return _seating(names, effort, rules, tuple(tariff.items()), edited)


@lru_cache(maxsize=16)
def _seating(
    names: tuple[PlayerName, ...],
    effort: int,
    rules: Rules,
    prices: tuple[tuple[str, int], ...],
    _edited: int,
) -> Seating:
    conditions = GameConditions(rules, dict(prices), effort)
    return Seating(load_players(names, rules, conditions.tariff), conditions)
