"""The last two tricks, in every deal that fits a view.

Where one card wins only a single deal in ninety more than the other, self-play would take very long
to notice. So the pupil is told.
"""

import numpy as np

from dealkit.jit.bits import bit_count, highest_bit, lowest_bit
from dealkit.jit.kernel import Integers, kernel
from dealkit.jit.records import on_stack
from solo_sim.compiled.cards import Card, CardSet, has
from solo_sim.compiled.game import are_enough
from solo_sim.compiled.public_state import (
    ALL_SEATS,
    SEATS,
    TRICKS,
    PublicState,
    Seat,
    as_index,
)
from solo_sim.players.inference import announced_trumps
from solo_sim.players.master.knowledge import partner_candidates
from solo_sim.solving.search import Search, most_tricks

NO_CARD = -1
_HANDS = np.dtype([("hands", np.int64, SEATS)])


@kernel
def dominant_card(search: Search, public: PublicState, hand: CardSet) -> Card:
    """The one of the last two cards that is never worse with open hands, and sometimes better."""
    hands, low, high = on_stack(_HANDS)["hands"], lowest_bit(hand), highest_bit(hand)
    me, unseen = public["to_move"], public["unplayed"] & ~hand
    left, opposite, right = as_index(me + 1), as_index(me + 2), as_index(me + 3)
    hands[me], least, most = hand, 0, 0
    lefts = unseen
    while lefts and not least < 0 < most:
        opposites = unseen ^ lefts if _may_hold(public, hand, left, lefts) else 0
        while opposites:
            rights = unseen ^ lefts ^ opposites
            if _may_hold(public, hand, opposite, opposites) and _may_hold(
                public, hand, right, rights
            ):
                hands[left], hands[opposite], hands[right] = lefts, opposites, rights
                lead = _wins(search, public, hands, high) - _wins(search, public, hands, low)
                least, most = min(least, lead), max(most, lead)
            opposites = (opposites - 1) & (unseen ^ lefts)  # the next subset
        lefts = (lefts - 1) & unseen
    return high if least == 0 < most else low if least < 0 == most else NO_CARD


@kernel
def _may_hold(public: PublicState, hand: CardSet, seat: Seat, cards: CardSet) -> bool:
    """Whether these may be all the cards that another seat has left."""
    if bit_count(cards) != TRICKS - bit_count(public["played"][seat]):
        return False
    denied = public["shown_void"][seat] | announced_trumps(public, ALL_SEATS ^ (1 << seat))
    if not has(partner_candidates(public, hand), seat):
        denied |= public["called"]
    return not cards & denied


@kernel
def _wins(search: Search, public: PublicState, hands: Integers, card: Card) -> int:
    """1 if the side to move wins by this card, with open hands."""
    me, place, begun = public["to_move"], SEATS - bit_count(public["yet_to_play"]), 1 << card
    for back in range(1, place + 1):
        begun |= 1 << public["moves"][public["length"] - back]
    whole, declarers, tricks = on_stack(_HANDS)["hands"], 0, 0
    for seat in range(SEATS):
        whole[seat] = hands[seat] | (public["played"][seat] & begun)
        if seat == public["declarer"] or (hands[seat] | public["played"][seat]) & public["called"]:
            declarers, tricks = declarers | (1 << seat), tricks + public["taken"][seat]
    tricks += most_tricks(search, whole, as_index(me - place), declarers, begun)
    return int(are_enough(tricks, public["ending"]) == has(declarers, me))
