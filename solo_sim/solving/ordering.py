"""Which cards to try first. This decides the speed of the search, never its result."""

from dealkit.jit.bits import highest_bit
from dealkit.jit.kernel import inline
from solo_sim.compiled.cards import PLAIN, TRUMPS, CardSet, beaters, has
from solo_sim.compiled.public_state import SEATS
from solo_sim.solving.position import Position, Trick, cards_of, hand_at, mask_if_in, side_of
from solo_sim.solving.suits import plain_suits_of


@inline
def likely_leads(position: Position, tops: CardSet, cards: CardSet) -> CardSet:
    """The cards to lead first: those of the suits in which the side can win the trick."""
    our_ruffs = their_ruffs = 0
    for place in range(1, SEATS):
        hand, is_friend = hand_at(position.hands, place), mask_if_in(position.side, place)
        ruffs = PLAIN & ~plain_suits_of(hand) if hand & TRUMPS else 0
        our_ruffs, their_ruffs = our_ruffs | (ruffs & is_friend), their_ruffs | (ruffs & ~is_friend)
    unruffed, our_tops = cards & ~their_ruffs, cards_of(position.hands, position.side) & tops
    if unruffed & our_ruffs:
        return unruffed & our_ruffs
    if cards & tops & TRUMPS and cards_of(position.hands, ~position.side) & TRUMPS:
        return cards & tops & TRUMPS
    if unruffed & tops:
        return unruffed & tops
    winning = unruffed & (plain_suits_of(our_tops) | (TRUMPS if our_tops & TRUMPS else 0))
    return winning if winning else unruffed & PLAIN


@inline
def likely_replies(
    position: Position, trick: Trick, place: int, tops: CardSet, cards: CardSet
) -> CardSet:
    """The cards to try first: sure winners, or low cards if a friend will win the trick."""
    friends, threats, help_ = side_of(position, place), 0, 0
    for later in range(place + 1, SEATS):
        hand, is_friend = hand_at(position.hands, later), mask_if_in(friends, later)
        playable = hand & trick.led if hand & trick.led else hand & TRUMPS
        threats, help_ = threats | (playable & ~is_friend), help_ | (playable & is_friend)
    safe, is_ours = -1 << (highest_bit(threats) + 1), has(friends, trick.best_place)
    winners, low_cards = beaters(trick.best_card) & safe, cards & ~TRUMPS & ~tops
    is_won_anyway = (is_ours & has(safe, trick.best_card)) | (help_ & winners)
    # A card that beats a foe's at least costs the other side a higher one.
    tried = cards & (winners if (cards & winners) | is_ours else beaters(trick.best_card))
    return tried if (tried != 0) & (is_won_anyway == 0) else low_cards
