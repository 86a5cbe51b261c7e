"""Pruning by winning ranks, as in the bridge solver DDS.

A *verdict* is yes or no, with the cards whose rank its proof relied on. In each suit, the cards
below all of those are *small*: the verdict would be the same however they were ranked. So once a
small card has failed, every small card of its suit would.
"""

from dealkit.jit.bits import highest_bit
from dealkit.jit.kernel import inline
from solo_sim.compiled.cards import Card, CardSet, above, below_in_suit, suit_of
from solo_sim.solving.position import HAND_BITS, TrickSoFar

RankedVerdict = int  # NO or YES, plus the winning ranks as a set of cards

NO, YES, UNDECIDED = 0, 1 << HAND_BITS, -1


@inline
def won_by_rank(trick: TrickSoFar) -> CardSet:
    """The card that took the trick, if it had to beat another of its suit."""
    return ((trick.cards & below_in_suit(trick.best_card)) != 0) << trick.best_card


@inline
def failing_alike(card: Card, verdict: RankedVerdict) -> CardSet:
    """A card that has failed, with all the small cards of its suit if it is one of them."""
    ranks = verdict & suit_of(card)
    small = suit_of(card) & ((ranks & -ranks) - 1)
    return small if small >> card else 1 << card


@inline
def with_whole_run(
    verdict: RankedVerdict, card: Card, hand: CardSet, all_cards: CardSet
) -> RankedVerdict:
    """A card stood for its run only because of their ranks. So unless it is small, those count."""
    rivals_below = all_cards & ~hand & below_in_suit(card)
    run = hand & below_in_suit(card) & (-1 << (highest_bit(rivals_below) + 1))
    is_small = (verdict & suit_of(card) & ~above(card)) == 0
    return verdict if is_small else verdict | run
