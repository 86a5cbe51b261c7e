"""Asking users' own bots for their moves."""

from collections.abc import Sequence
from typing import Any

from dealkit.errors import InputError, located
from dealkit.files.scripts import blamed
from solo_sim.plain.cards import SEATS
from solo_sim.plain.moves import Move, parse_move
from solo_sim.plain.view import View
from solo_sim.players.styles import Player


class Bots:
    """Those of some games: an instance for each game and seat, made when it is first asked."""

    def __init__(self, players: Sequence[Player]) -> None:
        self._players = dict(zip(SEATS, players, strict=True))
        self._makers = {s: p.script.new_bot for s, p in self._players.items() if p.script}
        self._made: dict[int, Any] = {}

    def move(self, view: View, legal: Sequence[Move], first_random_state: int) -> Move:
        """A game is known by its players' first random state.

        Raises InputError, which names the player and the move, unless the answer is a legal move.
        """
        seed = first_random_state + view.seat
        try:
            if (bot := self._made.get(seed)) is None:
                bot = self._made[seed] = self._makers[view.seat](seed)
            try:
                answer = str(bot.choose(view, list(legal)))
            except (Exception, SystemExit) as error:
                source = self._players[view.seat].script
                raise blamed(error, source.code_file if source else None, _place(view)) from error
            return answer if answer in legal else _respelled(answer, legal, view)
        except InputError:
            with located(f"player {self._players[view.seat].name}"):
                raise


def _place(view: View) -> str:
    return f"move {len(view.moves) + 1}"


def _respelled(answer: str, legal: Sequence[Move], view: View) -> Move:
    place = _place(view)
    with located(place):
        move = parse_move(answer, view.trumps)
    if move not in legal:
        raise InputError(f"{place}, {answer!r}, is illegal: choose from {' '.join(legal)}")
    return move
