"""Which cards to try first. This decides the speed of the search, never its result."""

from dealkit.jit.bits import highest_bit
from dealkit.jit.kernel import inline
from solo_sim.compiled.cards import (
    PLAIN,
    SUITS,
    TRUMPS,
    Card,
    CardSet,
    above,
    beaters,
    has,
    ranks_in,
    whole_suit,
)
from solo_sim.compiled.public_state import SEATS, SeatSet
from solo_sim.solving.position import TOPS, Position, mask_if_in, seat_after


@inline
def likely_leads(position: Position, friends: SeatSet, cards: CardSet) -> CardSet:
    """The cards to lead first: those of the suits in which the side can win the trick."""
    ours = theirs = our_ruffs = their_ruffs = 0
    for seat in range(SEATS):
        hand, is_friend = position["hands"][seat], mask_if_in(friends, seat)
        ruffs = PLAIN & ~_suits_of(hand) if hand & TRUMPS else 0
        ours, our_ruffs = ours | (hand & is_friend), our_ruffs | (ruffs & is_friend)
        theirs, their_ruffs = theirs | (hand & ~is_friend), their_ruffs | (ruffs & ~is_friend)
    if cards & TOPS & TRUMPS and theirs & TRUMPS:
        return cards & TOPS & TRUMPS
    if cards & TOPS & ~their_ruffs:
        return cards & TOPS & ~their_ruffs
    winning = cards & (_suits_of(ours & TOPS) | our_ruffs) & ~their_ruffs
    return winning if winning else cards & ~their_ruffs & PLAIN


@inline
def likely_replies(
    position: Position, place: int, friends: SeatSet, best_card: Card, is_ours: bool, cards: CardSet
) -> CardSet:
    """The cards to try first: sure winners, or low cards if a friend will win the trick."""
    threats = help_ = 0
    for later in range(place + 1, SEATS):
        seat = seat_after(position["leader"], later)
        hand = position["hands"][seat]
        playable = hand & position["led"] if hand & position["led"] else hand & TRUMPS
        is_friend = mask_if_in(friends, seat)
        threats, help_ = threats | (playable & ~is_friend), help_ | (playable & is_friend)
    safe = above(highest_bit(threats)) if threats else -1
    winners = beaters(best_card) & safe
    is_won_already = is_ours and has(safe, best_card) == 1
    if is_won_already or help_ & winners:
        return cards & ~TRUMPS & ~TOPS
    if not cards & winners and not is_ours:
        winners = beaters(best_card)  # they at least cost the foe a higher card
    return cards & winners if cards & winners else cards & ~TRUMPS & ~TOPS


@inline
def _suits_of(cards: CardSet) -> CardSet:
    """Every card of the suits that these cards are in."""
    suits = TRUMPS if cards & TRUMPS else 0
    for suit in range(SUITS):
        suits |= whole_suit(suit) if ranks_in(cards, suit) else 0
    return suits
