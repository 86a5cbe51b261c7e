"""Tricks that a side takes whatever the other does."""

import numpy as np

from dealkit.jit.bits import bit_count
from dealkit.jit.kernel import Integers, inline
from solo_sim.compiled.cards import (
    CARDS,
    ONE_SUIT,
    RANKS,
    SUITS,
    TRUMPS,
    CardSet,
    masters,
    ranks_in,
)
from solo_sim.compiled.public_state import SEATS, SeatSet
from solo_sim.solving.position import Position, mask_if_in, seat_after


def _count_unbeaten() -> Integers:
    """By a hand's trumps and its foes': how many stay unbeaten if each foe's beats one."""
    own, hostile = np.indices((256, 256))
    unbeaten, beaters = np.zeros((2, 256, 256), np.int8)
    for rank in reversed(range(8)):
        is_own = ((own >> rank) & 1) == 1
        unbeaten += is_own & (beaters == 0)
        beaters += ((hostile >> rank) & 1) - (is_own & (beaters > 0))
    return unbeaten


_UNBEATEN = _count_unbeaten()


@inline
def cards_of(position: Position, side: SeatSet) -> CardSet:
    cards = 0
    for seat in range(SEATS):
        cards |= position["hands"][seat] & mask_if_in(side, seat)
    return cards


@inline
def trump_tricks(position: Position, side: SeatSet, hostile: CardSet) -> int:
    """The sure trump tricks of the side's best hand.

    One hand's trumps fall on different tricks, and only a higher trump takes such a trick.
    """
    most = 0
    for seat in range(SEATS):
        hand = position["hands"][seat] & mask_if_in(side, seat)
        most = max(most, _UNBEATEN[hand >> CARDS, hostile >> CARDS])
    return most


@inline
def leaders_tricks(position: Position, hostile: CardSet) -> int:
    """The leader's sure tricks, from cashing top trumps and then top cards that nobody can ruff.

    Its other trumps keep their sure tricks, since it has played none on the plain ones.
    """
    hands, leader = position["hands"], position["leader"]
    hand = hands[leader]
    top_cards = masters(hand, (hands[0] | hands[1] | hands[2] | hands[3]) ^ hand)
    rounds_of_trumps = bit_count(top_cards & TRUMPS)
    for places in range(1, SEATS):
        other = hands[seat_after(leader, places)]
        if bit_count(other & TRUMPS) > rounds_of_trumps:
            top_cards = _while_following(top_cards, other)
    return bit_count(top_cards & ~TRUMPS) + int(_UNBEATEN[hand >> CARDS, hostile >> CARDS])


@inline
def _while_following(top_cards: CardSet, other: CardSet) -> CardSet:
    """As many of each suit's top cards as another hand can follow to."""
    followed = 0
    for suit in range(SUITS):
        rounds = bit_count(ranks_in(other, suit))
        top_ranks = ONE_SUIT ^ (ONE_SUIT >> rounds)
        followed |= top_ranks << (RANKS * suit)
    return top_cards & followed
