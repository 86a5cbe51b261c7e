"""A player that a bot or a notebook asks for one move at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any
from zlib import crc32

from dealkit.arguments import split_effort
from dealkit.errors import InputError
from dealkit.jit.kernel import new_record
from dealkit.jit.splitmix import players_stream
from dealkit.system.threads import Stop
from solo_sim.compiled.dealing import game_that_fits
from solo_sim.compiled.game import PackedGame
from solo_sim.compiled.notation import move_names
from solo_sim.game import checked_view
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import Rules, View
from solo_sim.plain.moves import Move
from solo_sim.players.master.choice import SCORING, score_legal_cards
from solo_sim.players.master.groups import UNIT_BITS
from solo_sim.players.names import LARGEST_EFFORT, Adapt, halves, parse_player
from solo_sim.players.seating import House, Seating, written_choice


@dataclass(frozen=True)
class CalledPlayer:
    """A built-in one. Its move depends on the view and the seed alone."""

    name: str
    effort: int
    seed: int
    adapt: Adapt

    is_built_in = True

    def values(self, view: View) -> dict[Move, float]:
        """The network's score for each legal card. The highest is `master`'s choice."""
        game, policies = game_to_move_in(view), self._seating_for(view).policies
        if policies.networks is None or view.phase != "card":
            raise InputError("only master and expert have values, and only for a card")
        public, scoring = game["public"], new_record(SCORING)
        legal = score_legal_cards(
            policies.networks[0], public, game["hands"][view.seat - 1], scoring
        )
        scores, names = scoring["scores"].tolist(), move_names(int(public["trumps"]))
        return {
            names[card]: score / 2**UNIT_BITS
            for card, score in enumerate(scores)
            if legal >> card & 1
        }

    def _seating_for(self, view: View) -> Seating:
        names = (split_effort(half, LARGEST_EFFORT)[0] for half in halves(self.name))
        files = (Path(name.partition(":")[2] or name) for name in names if "." in name)
        edited = sum(file.stat().st_mtime_ns for file in files if file.is_file())
        return _seating(replace(self, seed=0), view.rules, tuple(view.tariff.items()), edited)

    def choose(self, view: View, legal: Sequence[Move] = ()) -> Move:
        game, seating = game_to_move_in(view), self._seating_for(view)
        seen = crc32(repr((sorted(view.hand), view.moves)).encode())
        random_state = int(players_stream(seen, self.seed))
        return written_choice(seating, seating.rollouts(Stop()), game, random_state)


class SharedPlayer:
    """A bot in its own phases, and its built-in player in the others."""

    def __init__(
        self, name: str, bot: Any, phases: frozenset[str], otherwise: CalledPlayer
    ) -> None:
        self.name, self.bot, self._phases, self._otherwise = name, bot, phases, otherwise

    def choose(self, view: View, legal: list[Move]) -> Move:
        move: Move = (self.bot if view.phase in self._phases else self._otherwise).choose(
            view, legal
        )
        return move


def game_to_move_in(view: View) -> PackedGame:
    """Some game that fits the view. Raises InputError unless the view's seat is to move."""
    if checked_view(view).phase == "over":
        raise InputError("the game is over")
    game = game_that_fits(view, 0)
    if (seat := game["public"]["to_move"] + 1) != view.seat:
        raise InputError(f"this is the view of seat {view.seat}, and seat {seat} is to move")
    return game


@lru_cache(maxsize=16)
def _seating(
    player: CalledPlayer, rules: Rules, prices: tuple[tuple[str, int], ...], _edited: int
) -> Seating:
    """Kept, as a book takes long to read. A user's file is read again once it is edited."""
    house = House(rules, dict(prices), player.effort)
    seated = parse_player(player.name, rules, house.tariff, player.adapt)
    return Seating([seated] * len(SEATS), house)
