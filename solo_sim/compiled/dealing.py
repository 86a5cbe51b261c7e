"""Dealing so that a premise holds.

The cards whose seat is certain are put there, and the deal's number shuffles the others. If the
history is illegal with those cards, they are shuffled again. So all the deals that fit are equally
likely, and without a premise a deal has its usual cards.
"""

from collections.abc import Sequence
from typing import NewType

import numpy as np

from dealkit.cards import SUITS
from dealkit.errors import InputError
from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count, lowest_bit
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.splitmix import mix, shuffle
from solo_sim.compiled.cards import CARDS, has
from solo_sim.compiled.game import GAME, PackedGame, hand_out, new_game, play, shuffle_pack, start
from solo_sim.compiled.notation import dealt_cards, move_names, move_number
from solo_sim.compiled.public_state import (
    LONGEST_GAME,
    PHASES,
    RULES,
    SEATS,
    TRICKS,
    legal_moves,
    pack_rules,
)
from solo_sim.plain.cards import PACK, SPADILLE, Hands
from solo_sim.plain.game import Rules, View
from solo_sim.plain.moves import Move, trumps_after
from solo_sim.plain.premise import Premise

Terms = NewType("Terms", Record)

ANY_PHASE = -1
MOST_SHUFFLES = 10**7  # for one deal
RAREST = 20_000  # a premise must fit about one shuffle in so many
_FITS_IN_A_PILOT = 20
_SALT = np.uint64(0xA0761D6478BD642F)

# What a deal must fit.
TERMS = np.dtype(
    [
        ("rules", RULES),
        ("placed", np.int64, SEATS),
        ("phase", np.int64),  # after the moves
        ("length", np.int64),
        ("moves", np.int8, LONGEST_GAME),
    ],
    align=True,
)


def pack_terms(placed: Hands, history: Sequence[Move], rules: Rules) -> Terms:
    if len(history) > LONGEST_GAME:
        raise InputError(f"the history has {len(history)} moves, which is more than any game")
    trumps = SUITS.index(trumps_after(history) or SUITS[0])
    for number, move in enumerate(history, 1):
        if move not in move_names(trumps):
            raise InputError(f"move {number} of the history, {move}, is illegal")
    terms = Terms(new_record(TERMS))
    terms["rules"] = pack_rules(rules)
    terms["phase"] = ANY_PHASE
    terms["length"] = len(history)
    terms["placed"] = list(map(dealt_cards, placed.values()))
    terms["moves"][: len(history)] = [move_number(move, trumps) for move in history]
    return terms


def shuffles_for(premise: Premise, rules: Rules) -> int:
    """About how many a deal takes. Raises InputError if the history fits no deal, or too few."""
    if not premise.settings:
        return 1
    terms = pack_terms(premise.placed(), premise.history, rules)
    most = RAREST * _FITS_IN_A_PILOT
    shuffles, furthest = _pilot(new_game(), terms, most)
    if furthest < len(premise.history):
        raise InputError(
            f"move {furthest + 1} of the history, {premise.history[furthest]}, is illegal in each"
            f" of {most:,} deals that were tried"
        )
    if shuffles == most:
        raise InputError(
            f"the history is legal in less than one deal in {RAREST:,}: name more cards of a hand"
        )
    return shuffles // _FITS_IN_A_PILOT


def game_that_fits(view: View, seed: int) -> PackedGame:
    return PackedGame(games_that_fit(view, seed, 1)[0])


def games_that_fit(view: View, seed: int, count: int) -> Records:
    """Random deals, played up to the view. All that fit it are equally likely."""
    history = tuple(move for _, move in view.moves)
    placed = Premise(((view.seat, view.hand),), history).placed()
    if view.game == "verscheih" and view.declarer:
        placed[view.declarer].append(SPADILLE)
    if view.partner and view.called:
        placed[view.partner].append(view.called)
    terms = pack_terms(placed, history, view.rules)
    terms["phase"] = PHASES.index(view.phase)  # which may tell of a hidden partner
    cards = [card for hand in placed.values() for card in set(hand)]
    has_a_card_twice = len(set(cards)) < len(cards)
    has_too_many = any(len(set(hand)) > TRICKS for hand in placed.values())
    games = np.zeros(count, GAME)
    if has_a_card_twice or has_too_many or not _deal_each_to_fit(games, terms, seed):
        raise InputError("no deal fits this view")
    played = [card for card in placed[view.seat] if card not in view.hand]
    in_the_views_order = [PACK.index(card) for card in dict.fromkeys([*played, *view.hand])]
    if len(in_the_views_order) == TRICKS:
        games["pack"][:, (view.seat - 1) * TRICKS : view.seat * TRICKS] = in_the_views_order
    return games


@kernel
def _deal_each_to_fit(games: Records, terms: Terms, seed: int) -> bool:
    for place in range(len(games)):  # noqa: SIM110 - numba has no generators
        if not deal_to_fit(games[place], terms, seed + place):
            return False
    return True


@kernel
def deal_to_fit(game: PackedGame, terms: Terms, deal: int) -> bool:
    """Deal and play the history. False if no shuffle fits, as cannot be after `shuffles_for`."""
    seed = deal
    for _ in range(MOST_SHUFFLES):
        _deal_around(game, terms, seed)
        made = restart(game, terms, terms["length"])
        if made == terms["length"] and terms["phase"] in (ANY_PHASE, game["public"]["phase"]):
            return True
        seed = int(np.int64(mix(np.uint64(seed) ^ _SALT)))
    return False


@inline
def restart(game: PackedGame, terms: Terms, moves: int) -> int:
    """Start over with the same pack, and play so much of the history. Return how much is legal."""
    hand_out(game)
    start(game, terms["rules"])
    public = game["public"]
    for number in range(moves):
        move = int(terms["moves"][number])
        if not has(legal_moves(public, game["hands"][public["to_move"]]), move):
            return number
        play(game, move)
    return moves


@inline
def _deal_around(game: PackedGame, terms: Terms, seed: int) -> None:
    """Fill the pack: for each seat its placed cards, and then the next of the shuffled others."""
    pack, placed = game["pack"], terms["placed"]
    taken = placed[0] | placed[1] | placed[2] | placed[3]
    if not taken:
        shuffle_pack(game, seed)
        return
    # The others wait at the pack's end, from where they only move forward.
    waiting = end = bit_count(taken)
    for card in range(CARDS):
        if not has(taken, card):
            pack[end] = card
            end += 1
    shuffle(pack[waiting:], seed)
    for seat in range(SEATS):
        cards = placed[seat]
        for place in range(seat * TRICKS, (seat + 1) * TRICKS):
            if cards:
                pack[place] = lowest_bit(cards)
                cards &= cards - 1
            else:
                pack[place] = pack[waiting]
                waiting += 1


@kernel
def _pilot(game: PackedGame, terms: Terms, most: int) -> tuple[int, int]:
    """The shuffles that it takes to find some that fit, and the most moves that were legal."""
    fits = furthest = 0
    for shuffles in range(1, most):
        _deal_around(game, terms, shuffles)
        made = restart(game, terms, terms["length"])
        fits, furthest = fits + (made == terms["length"]), max(furthest, made)
        if fits == _FITS_IN_A_PILOT:
            return shuffles, furthest
    return most, furthest


@kernel
def deal_packs(game: PackedGame, terms: Terms, deals: Integers, packs: Integers) -> None:
    """A row for each deal: the cards of seat 1, then those of seat 2, and so on."""
    for number, deal in enumerate(deals):
        deal_to_fit(game, terms, deal)
        for place in range(CARDS):
            packs[number, place] = game["pack"][place]
