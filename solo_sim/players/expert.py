"""Choosing by expected pay: every move is played out on the same sampled deals.

In those playouts each seat sees only its own hand. So nobody knows a hidden partner too soon, or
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
from solo_sim.players.policies import Habits, play_out
from solo_sim.players.sampling import SAMPLER, Sampler, draw_game, take_view

# The expert does not know whom it plays with, so it rules out no hand for a move.
OPEN_MINDED = {"odd_pass": 3, "odd_bid": 4, "odd_contract": 0, "odd_card": 2, "patience": 32}
SAMPLED, PLAYED_OUT = range(2)


class Mind(NamedTuple):
    models: Habits  # how it takes the four seats to play
    payments: Integers
    effort: int
    sampler: Sampler
    games: Records
    pays: Integers  # by move
    stop: Integers


def new_mind(
    models: Habits,
    payments: Integers,
    effort: int,
    stop: Stop,
    surprises: Mapping[str, int] = OPEN_MINDED,
) -> Mind:
    sampler = new_record(SAMPLER)
    for name, value in surprises.items():
        sampler[name] = value
    own_models = models._replace(styles=models.styles.copy())
    games, pays = np.zeros(2, GAME), np.zeros(MOVES, np.int64)
    return Mind(own_models, payments, effort, sampler, games, pays, stop.flag)


@kernel
def choose_expertly(
    mind: Mind, habits: Habits, public: PublicState, hand: CardSet, luck: np.uint64
) -> Move:
    """A card, or the choice between stop and Tou. It takes the others to have its own habits."""
    moves = legal_moves(public, hand)
    if public["phase"] == PLAYING:
        moves = _without_equivalents(public, moves)
    if not moves & (moves - 1):
        return lowest_bit(moves)
    for seat in range(SEATS):
        mind.models.styles[seat] = habits.styles[public["to_move"]]
    take_view(mind.sampler, public, hand, luck)
    mind.pays[:] = 0
    for _ in range(mind.effort):
        _add_sample(mind, public, moves)
        if mind.stop[0]:
            break
    best = lowest_bit(moves)
    for move in range(best, highest_bit(moves) + 1):
        if (moves >> move) & 1 and mind.pays[move] > mind.pays[best]:
            best = move
    return best


@kernel
def _add_sample(mind: Mind, public: PublicState, moves: MoveSet) -> None:
    """Draw a deal, and add each move's pay on it to `mind.pays`."""
    games = mind.games
    draw_game(mind.sampler, mind.models, public, games[SAMPLED])
    while moves:
        move = lowest_bit(moves)
        moves &= moves - 1
        games[PLAYED_OUT] = games[SAMPLED]
        play(games[PLAYED_OUT], move)
        mind.pays[move] += pay_at_the_end(mind, games[PLAYED_OUT], public["to_move"])


@inline
def pay_at_the_end(mind: Mind, game: Game, seat: Seat) -> int:
    """Play a sampled game out, with the same luck after each of the moves that are compared."""
    play_out(mind.models, game, ~mind.sampler["luck"])
    pay: int = mind.payments[cell_of(game), seat]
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
