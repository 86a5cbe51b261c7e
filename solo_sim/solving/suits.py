"""Questions about every suit at once, each in a few operations on a word."""

from dealkit.jit.kernel import inline
from solo_sim.compiled.cards import ACE, NOT_TOPS, PLAIN, SEVENS, CardSet, masters
from solo_sim.solving.position import IN_BOTH_HANDS, ONE_HAND, Hands, all_cards

_ACES = SEVENS << ACE


@inline
def highest_of_each(cards: CardSet) -> CardSet:
    return masters(cards, cards)


@inline
def plain_suits_of(cards: CardSet) -> CardSet:
    """Every card of the plain suits that these cards are in."""
    low_ranks = PLAIN ^ _ACES
    aces = (((cards & low_ranks) + low_ranks) | cards) & _ACES  # any low card carries into the Ace
    return (aces << 1) - (aces >> ACE)


@inline
def distinct(hands: Hands) -> Hands:
    """The highest card of each *run*: cards of one hand with no other hand's between them."""
    in_suit = NOT_TOPS * IN_BOTH_HANDS
    gaps = (((ONE_HAND ^ all_cards(hands)) * IN_BOTH_HANDS) >> 1) & in_suit
    near, far = (hands.near >> 1) & in_suit, (hands.far >> 1) & in_suit
    for step in 1, 2, 4:
        near, far = near | ((near >> step) & gaps), far | ((far >> step) & gaps)
        gaps &= gaps >> step
    return Hands(hands.near & ~near, hands.far & ~far)
