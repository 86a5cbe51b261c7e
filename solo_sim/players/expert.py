"""The expert, who rolls out every move on the same sampled deals and takes the best pay."""

import numpy as np

from dealkit.jit.bits import highest_bit, lowest_bit
from dealkit.jit.kernel import inline, kernel
from solo_sim.compiled.cards import CardSet, below_in_suit, has
from solo_sim.compiled.game import play
from solo_sim.compiled.public_state import (
    PLAYING,
    SEATS,
    Move,
    MoveSet,
    PublicState,
    legal_moves,
)
from solo_sim.compiled.records import copy_record
from solo_sim.players.policies import Policies
from solo_sim.players.rollouts import ROLLED_OUT, SAMPLED, Rollouts, rollout_pay
from solo_sim.players.sampling import draw_game, take_view


@kernel
def choose_expertly(
    rollouts: Rollouts,
    policies: Policies,
    public: PublicState,
    hand: CardSet,
    random_state: np.uint64,
) -> Move:
    """The card, or stop or Tou, that pays best if all four go on by the expert's own policy."""
    moves = legal_moves(public, hand)
    if public["phase"] == PLAYING:
        moves = _without_equivalents(public, moves)
    is_forced = (moves & (moves - 1)) == 0
    if is_forced:
        return lowest_bit(moves)
    for seat in range(SEATS):
        copy_record(rollouts.models.styles[seat], policies.styles[public["to_move"]])
    take_view(rollouts.sampler, public, hand, random_state)
    rollouts.pays[:] = 0
    for _ in range(rollouts.effort):
        _add_sample(rollouts, public, moves)
        if rollouts.stop[0]:
            break
    best = lowest_bit(moves)
    for move in range(best, highest_bit(moves) + 1):
        if has(moves, move) and rollouts.pays[move] > rollouts.pays[best]:
            best = move
    return best


@kernel
def _add_sample(rollouts: Rollouts, public: PublicState, moves: MoveSet) -> None:
    """Draw a deal, and add each move's pay on it to `rollouts.pays`."""
    games = rollouts.games
    draw_game(rollouts.sampler, rollouts.models, public, games[SAMPLED])
    while moves:
        move = lowest_bit(moves)
        moves &= moves - 1
        copy_record(games[ROLLED_OUT], games[SAMPLED])
        play(games[ROLLED_OUT], move)
        rollouts.pays[move] += rollout_pay(rollouts, games[ROLLED_OUT], public["to_move"])


@inline
def _without_equivalents(public: PublicState, cards: CardSet) -> CardSet:
    """The cards, less each that does the same as the next lower one in the hand."""
    counting = public["unplayed"] | (1 << public["best_card"] if public["led"] else 0)
    kept, rest = cards, cards & ~public["called"]
    while rest:
        card = lowest_bit(rest)
        rest &= rest - 1
        lower = counting & below_in_suit(card)
        if lower and has(cards, highest_bit(lower)):
            kept ^= 1 << card
    return kept
