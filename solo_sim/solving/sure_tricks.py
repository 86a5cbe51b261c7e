"""Tricks that a side takes whatever the other does."""

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count, highest_bit, lowest_bit
from dealkit.jit.kernel import inline
from solo_sim.compiled.cards import (
    CARDS,
    PLAIN,
    TRUMPS,
    CardSet,
    below_in_suit,
    has,
    masters,
    suit_of,
    under,
)
from solo_sim.compiled.public_state import SEATS, SeatSet
from solo_sim.solving.position import (
    HandsByPlace,
    Position,
    all_cards,
    cards_of,
    hand_at,
    highest_of_each,
    mask_if_in,
    plain_suits_of,
)
from solo_sim.solving.winning_ranks import NO, UNDECIDED, YES, RankedVerdict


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
def verdict_at_sight(position: Position) -> RankedVerdict:
    """The verdict if it needs no search, and otherwise UNDECIDED."""
    hands, needed = position.hands, position.needed
    if needed <= 0 or needed > position.left:
        return YES if needed <= 0 else NO
    if position.left == 1:
        return _last_trick(position)
    # The ranks of the trumps matter only while both sides have some.
    trumps, our_trumps = all_cards(hands) & TRUMPS, cards_of(hands, position.side) & TRUMPS
    contested = trumps if (our_trumps != 0) & (our_trumps != trumps) else 0
    least, lost = trump_tricks(hands, position.side)
    if least >= needed or position.left - lost < needed:
        return (YES if least >= needed else NO) | contested
    # The leader's trumps keep their sure tricks, since it plays none on the plain ones.
    own_trumps = _unbeaten(hand_at(hands, 0), cards_of(hands, ~position.side))
    cashed = _cashable(hands)
    if own_trumps + bit_count(cashed) >= needed:
        return YES | cashed | (trumps if own_trumps else 0)
    return UNDECIDED


@inline
def trump_tricks(hands: HandsByPlace, side: SeatSet) -> tuple[int, int]:
    """The sure trump tricks of the side's best hand, and of the other side's.

    One hand's trumps fall on different tricks, and only a higher trump takes such a trick.
    """
    our_cards = cards_of(hands, side)
    their_cards, ours, theirs = all_cards(hands) ^ our_cards, 0, 0
    for place in range(SEATS):
        is_ours = mask_if_in(side, place)
        tricks = _unbeaten(hand_at(hands, place), their_cards if is_ours else our_cards)
        ours, theirs = max(ours, tricks & is_ours), max(theirs, tricks & ~is_ours)
    return ours, theirs


@inline
def _unbeaten(hand: CardSet, hostile: CardSet) -> int:
    return int(np.int64(_UNBEATEN[np.uint8(hand >> CARDS), np.uint8(hostile >> CARDS)]))


@inline
def _cashable(hands: HandsByPlace) -> CardSet:
    """The leader's plain top cards that nobody can ruff, once its top trumps have been led.

    Where another hand keeps a trump, at most two of a suit are counted.
    """
    hand = hand_at(hands, 0)
    top_cards = masters(hand, all_cards(hands) ^ hand)
    rounds_of_trumps, cashable = bit_count(top_cards & TRUMPS), top_cards & PLAIN
    if not cashable:
        return 0
    first = highest_of_each(cashable)
    second = highest_of_each(cashable ^ first)
    for place in range(1, SEATS):
        other = hand_at(hands, place)
        followed = (first & plain_suits_of(other)) | (second & plain_suits_of(other & under(other)))
        cashable &= followed if bit_count(other & TRUMPS) > rounds_of_trumps else -1
    return cashable


@inline
def _last_trick(position: Position) -> RankedVerdict:
    hands = position.hands
    contenders = all_cards(hands) & (suit_of(lowest_bit(hand_at(hands, 0))) | TRUMPS)
    best = highest_bit(contenders)
    by_rank = ((contenders & below_in_suit(best)) != 0) << best
    return YES * has(cards_of(hands, position.side), best) | by_rank
