"""One game, move by move under the plain referee: for people, and for users' own players."""

from typing import Any

import numpy as np

from dealkit.errors import InputError, located
from dealkit.files.scripts import Script, blaming, new_bot
from dealkit.jit.splitmix import GOLDEN, players_stream
from dealkit.system.threads import Stop
from solo_sim.compiled.notation import compiled_game, move_names, play_written
from solo_sim.plain.cards import Hands
from solo_sim.plain.game import Game
from solo_sim.plain.moves import Move, parse_move
from solo_sim.plain.view import view_of
from solo_sim.players.seating import Seating, choose


class RefereedGame:
    """A game kept in both engines, in which built-in players move as in the compiled loop."""

    def __init__(self, hands: Hands, seating: Seating, deal: int, stop: Stop) -> None:
        house = seating.house
        self.plain = Game(hands, house.rules)
        self.compiled = compiled_game(self.plain)
        self._seating, self._rollouts = seating, seating.rollouts(stop)
        self._first_random_state = int(players_stream(deal, house.seed))
        self._bots: dict[int, Any] = {}

    def play(self, move: Move) -> None:
        self.plain.play(move)
        play_written(self.compiled, move)

    def players_move(self) -> Move:
        """The move chosen by the player whose turn it is. It is not yet made."""
        seat, public = self.plain.to_move, self.compiled["public"]
        player = self._seating.players[seat - 1]
        if player.script:
            with located(f"player {player.name}"):
                return self._scripts_move(player.script, seat)
        random_state = (
            self._first_random_state + (len(self.plain.moves) + 1) * int(GOLDEN)
        ) % 2**64
        hand = self.compiled["hands"][seat - 1]
        move = choose(self._seating.policies, self._rollouts, public, hand, np.uint64(random_state))
        return move_names(int(public["trumps"]))[move]

    def _scripts_move(self, script: Script, seat: int) -> Move:
        if seat not in self._bots:
            self._bots[seat] = new_bot(script, self._first_random_state + seat)
        place, legal = f"move {len(self.plain.moves) + 1}", self.plain.legal_moves()
        view = view_of(self.plain, seat, self._seating.house.tariff)
        with blaming(script, place):
            answer = str(self._bots[seat].choose(view, list(legal)))
        with located(place):
            move = parse_move(answer)
        if move not in legal:
            raise InputError(f"{place}, {answer!r}, is illegal: choose from {' '.join(legal)}")
        return move
