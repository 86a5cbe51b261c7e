"""One game, move by move under the plain referee, as for a person at the table."""

from dealkit.jit.splitmix import GOLDEN, players_stream
from dealkit.system.threads import Stop
from solo_sim.compiled.notation import compiled_game, play_written
from solo_sim.game import Game
from solo_sim.plain.cards import Hands
from solo_sim.plain.game import PlainGame
from solo_sim.plain.moves import Move
from solo_sim.players.lockstep import Bots
from solo_sim.players.seating import Seating, written_choice


class RefereedGame:
    """A game kept in both engines, in which the players move as in the compiled loop."""

    def __init__(self, hands: Hands, seating: Seating, deal: int, stop: Stop) -> None:
        conditions = seating.conditions
        self.game = Game(PlainGame(hands, conditions.rules), conditions.tariff)
        self.compiled = compiled_game(self.plain)
        self._seating = seating
        self._rollouts = seating.rollouts(stop)
        self._first_random_state = int(players_stream(deal, conditions.seed))
        self._bots = Bots(seating.players)

    @property
    def plain(self) -> PlainGame:
        return self.game.state

    def play(self, move: Move) -> None:
        self.game = self.game.play(move)
        play_written(self.compiled, self.game.moves[-1])

    def players_move(self) -> Move:
        """The move chosen by the player whose turn it is. It is not yet made."""
        game = self.game
        if game.phase in self._seating.players[game.seat - 1].phases:
            return self._bots.move(game.view(), game.legal(), self._first_random_state)
        random_state = self._first_random_state + (len(game.moves) + 1) * int(GOLDEN)
        return written_choice(self._seating, self._rollouts, self.compiled, random_state)
