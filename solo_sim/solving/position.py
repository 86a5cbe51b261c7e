"""Open hands at the start of a trick, and the question that the search asks of them.

Seats go by their *place* in the trick, which is 0 for the leader. Two arranged hands share a word.
"""

from typing import NamedTuple

from dealkit.jit.kernel import inline
from solo_sim.compiled.cards import (
    ACE,
    ACES,
    NOT_TOPS,
    PLAIN,
    Card,
    CardSet,
    beaters,
    has,
    masters,
    suit_of,
)
from solo_sim.compiled.public_state import ALL_SEATS, SEATS, SeatSet

HAND_BITS = 32
ONE_HAND = (1 << HAND_BITS) - 1
IN_BOTH_HANDS = 1 | (1 << HAND_BITS)


class HandsByPlace(NamedTuple):
    near: int  # places 0 and 1
    far: int  # places 2 and 3


class Position(NamedTuple):
    """Can the leader's side take `needed` of the tricks that are `left`?"""

    hands: HandsByPlace
    side: SeatSet  # by place
    needed: int
    left: int
    begun: CardSet  # the cards that must be played to this trick


class TrickSoFar(NamedTuple):
    """As far as it has got."""

    cards: CardSet
    led: CardSet
    last_card: Card
    best_card: Card
    best_place: int


@inline
def hand_at(hands: HandsByPlace, place: int) -> CardSet:
    pair = hands.near if place < 2 else hands.far
    return (pair >> (HAND_BITS * (place & 1))) & ONE_HAND


@inline
def all_cards(hands: HandsByPlace) -> CardSet:
    both = hands.near | hands.far
    return (both | (both >> HAND_BITS)) & ONE_HAND


@inline
def cards_of(hands: HandsByPlace, side: SeatSet) -> CardSet:
    cards = 0
    for place in range(SEATS):
        cards |= hand_at(hands, place) & mask_if_in(side, place)
    return cards


@inline
def mask_if_in(side: SeatSet, place: int) -> int:
    """All bits if the place is on this side, and otherwise none. It spares the search a branch."""
    return -has(side, place)


@inline
def side_of(position: Position, place: int) -> SeatSet:
    return position.side ^ (ALL_SEATS & ~mask_if_in(position.side, place))


@inline
def opened_with(card: Card) -> TrickSoFar:
    return TrickSoFar(1 << card, suit_of(card), card, card, 0)


@inline
def with_card(trick: TrickSoFar, place: int, card: Card) -> TrickSoFar:
    takes_over = has(beaters(trick.best_card), card)
    best_card = card if takes_over else trick.best_card
    best_place = place if takes_over else trick.best_place
    return TrickSoFar(trick.cards | (1 << card), trick.led, card, best_card, best_place)


@inline
def after_trick(position: Position, trick: TrickSoFar) -> Position:
    """The question that is left, for the side of the trick's winner."""
    staying, winner = ~(trick.cards * IN_BOTH_HANDS), trick.best_place
    near, far = position.hands.near & staying, position.hands.far & staying
    first, second = (far, near) if winner & 2 else (near, far)
    moved_on = HandsByPlace(_across(first, second), _across(second, first))
    hands = HandsByPlace(
        moved_on.near if winner & 1 else first, moved_on.far if winner & 1 else second
    )
    keeps_the_lead = has(position.side, winner)
    needed = position.needed - 1 if keeps_the_lead else position.left - position.needed
    return Position(
        hands, seen_from(side_of(position, winner), winner), needed, position.left - 1, 0
    )


@inline
def seen_from(side: SeatSet, leader: int) -> SeatSet:
    """The side by place, when this seat leads."""
    return ((side | (side << SEATS)) >> leader) & ALL_SEATS


@inline
def _across(pair: int, next_pair: int) -> int:
    """The second hand of one pair, and the first of the next."""
    return ((pair >> HAND_BITS) & ONE_HAND) | (next_pair << HAND_BITS)


@inline
def highest_of_each(cards: CardSet) -> CardSet:
    return masters(cards, cards)


@inline
def plain_suits_of(cards: CardSet) -> CardSet:
    """Every card of the plain suits that these cards are in."""
    low_ranks = PLAIN ^ ACES
    aces = (((cards & low_ranks) + low_ranks) | cards) & ACES  # any low card carries into the Ace
    return (aces << 1) - (aces >> ACE)


@inline
def distinct(hands: HandsByPlace) -> HandsByPlace:
    """The highest card of each *run*: cards of one hand with no other hand's between them."""
    in_suit = NOT_TOPS * IN_BOTH_HANDS
    gaps = (((ONE_HAND ^ all_cards(hands)) * IN_BOTH_HANDS) >> 1) & in_suit
    near, far = (hands.near >> 1) & in_suit, (hands.far >> 1) & in_suit
    for step in 1, 2, 4:
        near, far = near | ((near >> step) & gaps), far | ((far >> step) & gaps)
        gaps &= gaps >> step
    return HandsByPlace(hands.near & ~near, hands.far & ~far)
