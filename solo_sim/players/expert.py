"""Choosing by expected pay: every move is played out on the same sampled deals.

In those rollouts each seat sees only its own hand. So nobody knows a hidden partner too soon, or
goes for Tou because the cards happen to lie well, as they would in an open-hand solution.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dealkit.jit.bits import highest_bit, lowest_bit
from dealkit.jit.kernel import Integers, Records, inline, kernel, new_record
from dealkit.system.threads import Stop
from solo_sim.compiled.cards import CardSet, suit_of
from solo_sim.compiled.game import GAME, Game, play
from solo_sim.compiled.outcomes import cell_of
from solo_sim.compiled.public_state import (
    MOVES,
    PLAYING,
    SEATS,
    Move,
    MoveSet,
    PublicState,
    Seat,
    legal_moves,
)
from solo_sim.players.policies import Policies, roll_out
from solo_sim.players.sampling import SAMPLER, Sampler, draw_game, take_view

# The expert does not know whom it plays with, so it rules out no hand for a move.
LENIENT = {"odd_pass": 3, "odd_bid": 4, "odd_contract": 0, "odd_card": 2, "patience": 32}
SAMPLED, ROLLED_OUT = range(2)


class Rollouts(NamedTuple):
    models: Policies  # how it takes the four seats to play
    payments: Integers
    effort: int
    sampler: Sampler
    games: Records
    pays: Integers  # by move
    stop: Integers


def new_rollouts(
    models: Policies,
    payments: Integers,
    effort: int,
    stop: Stop,
    surprises: Mapping[str, int] = LENIENT,
) -> Rollouts:
    sampler = Sampler(new_record(SAMPLER))
    for name, value in surprises.items():
        sampler[name] = value
    own_models = models._replace(styles=models.styles.copy())
    games, pays = np.zeros(2, GAME), np.zeros(MOVES, np.int64)
    return Rollouts(own_models, payments, effort, sampler, games, pays, stop.flag)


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
    if not moves & (moves - 1):
        return lowest_bit(moves)
    for seat in range(SEATS):
        rollouts.models.styles[seat] = policies.styles[public["to_move"]]
    take_view(rollouts.sampler, public, hand, random_state)
    rollouts.pays[:] = 0
    for _ in range(rollouts.effort):
        _add_sample(rollouts, public, moves)
        if rollouts.stop[0]:
            break
    best = lowest_bit(moves)
    for move in range(best, highest_bit(moves) + 1):
        if (moves >> move) & 1 and rollouts.pays[move] > rollouts.pays[best]:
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
        games[ROLLED_OUT] = games[SAMPLED]
        play(games[ROLLED_OUT], move)
        rollouts.pays[move] += rollout_pay(rollouts, games[ROLLED_OUT], public["to_move"])


@inline
def rollout_pay(rollouts: Rollouts, game: Game, seat: Seat) -> int:
    """The seat's pay after a rollout. All rollouts of one sample share their random state."""
    roll_out(rollouts.models, game, ~rollouts.sampler["random_state"])
    pay: int = rollouts.payments[cell_of(game), seat]
    return pay


@inline
def _without_equivalents(public: PublicState, cards: CardSet) -> CardSet:
    """Drop a card if the next one below it that still counts is ours too."""
    counting = public["unplayed"] | (1 << public["best_card"] if public["led"] else 0)
    kept, rest = cards, cards & ~public["called"]
    while rest:
        card = lowest_bit(rest)
        rest &= rest - 1
        lower = counting & suit_of(card) & ((1 << card) - 1)
        if lower and (cards >> highest_bit(lower)) & 1:
            kept ^= 1 << card
    return kept
