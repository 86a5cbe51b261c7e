"""Starting a numbered deal, and letting the built-in players take their turns in it."""

import numpy as np

from dealkit.jit.kernel import inline
from dealkit.jit.splitmix import GOLDEN
from solo_sim.compiled.cards import has
from solo_sim.compiled.dealing import Terms, deal_to_fit, restart
from solo_sim.compiled.game import Game, play
from solo_sim.compiled.public_state import BIDDING, OVER, PASS, PLAYING, Seat, as_index
from solo_sim.players.policies import Policies, all_play_by_heuristics, play_tricks_by_heuristics
from solo_sim.players.rollouts import Rollouts
from solo_sim.players.seating import choose


@inline
def begin(game: Game, terms: Terms, deal: int, passer: Seat) -> None:
    """If the history has a bid of the seat that is made to pass, it ends before that bid."""
    deal_to_fit(game, terms, deal)
    if 0 <= passer < terms["length"] and terms["moves"][passer] != PASS:
        restart(game, terms, passer)


@inline
def turn_bit(seat: Seat, phase: int) -> int:
    """A place in a set of turns."""
    return seat * OVER + phase


@inline
def play_on(
    game: Game,
    policies: Policies,
    rollouts: Rollouts | None,
    first_random_state: np.uint64,
    passer: Seat,
    bots_turns: int,
) -> None:
    """Until the game is over, or it is one of the turns that a bot takes."""
    public, by_tricks = game["public"], not bots_turns and all_play_by_heuristics(policies)
    while public["phase"] != OVER:
        seat = as_index(public["to_move"])
        if by_tricks and public["phase"] == PLAYING and not public["led"]:
            play_tricks_by_heuristics(game)
        elif seat == passer and public["phase"] == BIDDING:
            play(game, PASS)
        elif has(bots_turns, turn_bit(seat, public["phase"])):
            return
        else:
            random_state = first_random_state + np.uint64(public["length"] + 1) * GOLDEN
            play(game, choose(policies, rollouts, public, game["hands"][seat], random_state))
