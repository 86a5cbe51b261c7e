"""What the seat to move can tell of the sides and the other hands."""

from typing import NewType

import numpy as np

from dealkit.jit.bits import bit_count, lowest_bit
from dealkit.jit.kernel import Record, inline
from solo_sim.compiled.cards import MATADORS, TRUMPS, CardSet, has
from solo_sim.compiled.public_state import (
    ALL_SEATS,
    CHOOSING,
    NOBODY,
    QUESTION,
    SEATS,
    TOU,
    TRICKS_TO_WIN,
    PublicState,
    SeatSet,
    as_index,
)
from solo_sim.players.inference import announced_trumps, possible_partners
from solo_sim.players.master.groups import (
    DECLARER,
    DEFENDER,
    FOE,
    FOE_DECLARING,
    FRIEND,
    FRIEND_DECLARING,
    HIDDEN_PARTNER,
    KNOWN_PARTNER,
    LATE,
    OTHERS,
    STANDINGS,
    UNSURE,
)

Knowledge = NewType("Knowledge", Record)
Other = NewType("Other", Record)

_OTHER = np.dtype(
    [
        ("seat", np.int64),
        ("standing", np.int64),
        ("profile", np.int64),
        ("is_to_play", np.int64),
        ("played", np.int64),
        ("void", np.int64),
        ("possible", np.int64),  # the unseen cards that nothing in its play denies
        ("likely", np.int64),  # those of them that it has not ducked with
    ]
)
KNOWLEDGE = np.dtype(
    [
        ("others", _OTHER, OTHERS),  # in playing order
        ("standings", np.int64, SEATS),  # by seat. The one to move is its own friend.
        ("unseen", np.int64),
        ("role", np.int64),
        ("declarer_at", np.int64),  # how far round the table
        ("partner_at", np.int64),  # likewise, or SEATS if there is no known one
        ("place", np.int64),  # in the trick, which is 0 for the lead
        ("is_late", np.int64),
        ("is_tou", np.int64),  # or the choice of one
        ("winning", np.int64),  # the standing of the seat with the best card so far
        ("threats", np.int64),  # the likely cards of those still to play, other than friends
        ("our_tricks", np.int64),
        ("their_tricks", np.int64),
        ("our_matadors", np.int64),  # how many are known to have been dealt to the side
        ("their_matadors", np.int64),
    ]
)


@inline
def fill_knowledge(knowledge: Knowledge, public: PublicState, hand: CardSet) -> None:
    """`knowledge` must be zeroed."""
    me, declarer = public["to_move"], public["declarer"]
    partners = partner_candidates(public, hand)
    unsure = partners if partners & (partners - 1) else 0
    declarers = (1 << declarer) | (partners ^ unsure)
    ours = declarers if has(declarers, me) else ALL_SEATS ^ declarers ^ unsure
    theirs = ALL_SEATS ^ ours ^ unsure

    as_partner = HIDDEN_PARTNER if public["partner"] == NOBODY else KNOWN_PARTNER
    knowledge["role"] = (
        DECLARER if me == declarer else as_partner if has(partners, me) else DEFENDER
    )
    knowledge["declarer_at"], known = as_index(declarer - me), partners ^ unsure
    knowledge["partner_at"] = as_index(lowest_bit(known) - me) if known else SEATS
    knowledge["unseen"] = unseen = public["unplayed"] & ~hand
    knowledge["place"] = SEATS - bit_count(public["yet_to_play"])
    knowledge["is_late"] = public["tricks_played"] >= LATE
    knowledge["is_tou"] = (public["phase"] == CHOOSING) | (public["ending"] == TOU)
    knowledge["our_tricks"] = public["taken"][me]
    knowledge["standings"][as_index(me)] = FRIEND_DECLARING if me == declarer else FRIEND

    announced = announced_trumps(public, ALL_SEATS)
    our_cards, their_cards = hand | public["played"][me], 0
    for number in range(OTHERS):
        other, seat = knowledge["others"][number], as_index(me + number + 1)
        friend, foe, is_declarer = -has(ours, seat), -has(theirs, seat), seat == declarer
        standing = ((FRIEND & friend) | (FOE & foe)) + (FOE_DECLARING - FOE) * is_declarer
        other["seat"], other["standing"], knowledge["standings"][seat] = seat, standing, standing
        other["profile"] = number * STANDINGS + standing
        other["is_to_play"] = has(public["yet_to_play"], seat)
        other["played"], other["void"] = public["played"][seat], public["shown_void"][seat]

        # A seat may well duck a friend's card, but seldom another.
        allies = (ours & friend) | (theirs & foe) | ((1 << declarer) & ~(friend | foe))
        unlikely = 0
        for winning in range(SEATS):
            unlikely |= public["ducked"][seat, winning] & (has(allies, winning) - 1)
        shown = announced if is_declarer else 0
        # Of equal cards, players lead the highest and lose the lowest.
        denied = other["void"] | announced | (public["beside"][seat] & ~public["called"])
        other["possible"] = unseen & (shown | ~denied)
        other["likely"] = other["possible"] & (shown | ~unlikely)

        knowledge["threats"] |= other["likely"] & ~friend & -other["is_to_play"]
        knowledge["our_tricks"] += public["taken"][seat] & friend
        knowledge["their_tricks"] += public["taken"][seat] & foe
        our_cards |= (other["played"] | shown) & friend
        their_cards |= (other["played"] | shown) & foe
        is_winning = (seat == public["best_seat"]) & (public["led"] != 0)
        knowledge["winning"] += standing if is_winning else UNSURE
    knowledge["our_matadors"] = bit_count(our_cards & MATADORS)
    knowledge["their_matadors"] = bit_count(their_cards & MATADORS)


@inline
def whereabouts(knowledge: Knowledge, public: PublicState, card: CardSet) -> int:
    """A digit in base 3 for each other seat: the card is denied, doubtful or open there."""
    digits = 0
    for number in range(OTHERS):
        other = knowledge["others"][number]
        open_cards = other["likely"] & ~public["above_winners"][as_index(other["seat"])]
        digits = 3 * digits + ((other["possible"] & card) != 0) + ((open_cards & card) != 0)
    return digits


@inline
def may_hold_a_trump(other: Other) -> bool:
    return bool(other["likely"] & TRUMPS)


@inline
def partner_candidates(public: PublicState, hand: CardSet) -> SeatSet:
    """The seats that may be the declarer's partner."""
    me: SeatSet = 1 << public["to_move"]
    if public["partner"] != NOBODY:
        partner: SeatSet = 1 << public["partner"]
        return partner
    if public["game"] != QUESTION:
        return 0
    if hand & public["called"]:
        return me
    declarer = 1 << public["declarer"]
    seats = possible_partners(public, me, declarer)
    is_split = public["phase"] != CHOOSING and public["ending"] != TOU
    if public["tricks_played"] == TRICKS_TO_WIN and is_split:
        # Nobody was offered a Tou, so each side has a trick.
        others = public["trick_takers"] & ~declarer
        if others == public["trick_takers"]:
            seats &= others
        elif bit_count(others) == 1:
            seats &= ~others
    return seats
