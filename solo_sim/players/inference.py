"""What a player can work out about the sides and the other hands."""

from dealkit.jit.kernel import inline
from solo_sim.compiled.cards import (
    BASTA,
    SPADILLE,
    CardSet,
    has,
)
from solo_sim.compiled.public_state import (
    ALL_SEATS,
    CHOOSING,
    LARGE,
    NOBODY,
    QUESTION,
    SEATS,
    TOU,
    VERSCHEIH,
    PublicState,
    SeatSet,
)


@inline
def is_declaring(public: PublicState, hand: CardSet) -> bool:
    me = public["to_move"]
    return me in (public["declarer"], public["partner"]) or bool(hand & public["called"])


@inline
def known_friends(public: PublicState, hand: CardSet) -> SeatSet:
    """The other seats that are sure to be on the side of the one to move."""
    me: SeatSet = 1 << public["to_move"]
    declarer: SeatSet = 1 << public["declarer"]
    if public["partner"] != NOBODY:
        partner: SeatSet = 1 << public["partner"]
    elif public["game"] != QUESTION:
        partner = 0
    elif hand & public["called"]:
        partner = me
    else:
        partner = possible_partners(public, me, declarer)
        if partner & (partner - 1):  # more than one
            return 0
    declarers = declarer | partner
    return (declarers if declarers & me else ALL_SEATS ^ declarers) & ~me


@inline
def possible_partners(public: PublicState, me: SeatSet, declarer: SeatSet) -> SeatSet:
    """The seats that may hold the called card, as seen by one that does not."""
    seats = ALL_SEATS & ~(me | declarer)
    for seat in range(SEATS):
        lacks_the_suit = (public["shown_void"][seat] & public["called"]) != 0
        seats &= ~(lacks_the_suit << seat)
    if public["phase"] == CHOOSING or public["ending"] == TOU:
        # One side took the first four tricks. Only the first trick of a Tou leaves any choice.
        takers: SeatSet = public["trick_takers"]
        seats &= takers if takers & declarer and takers != declarer else ~takers
    return seats


@inline
def may_hold(public: PublicState, hand: CardSet, seats: SeatSet) -> CardSet:
    """The unseen cards that any of these seats may have."""
    ruled_out = -1
    for seat in range(SEATS):
        ruled_out &= public["shown_void"][seat] | (has(seats, seat) - 1)
    unseen: CardSet = public["unplayed"] & ~hand
    return unseen & ~ruled_out


@inline
def other_side_may_hold(public: PublicState, hand: CardSet, friends: SeatSet) -> CardSet:
    foes = ALL_SEATS ^ friends ^ (1 << public["to_move"])
    return may_hold(public, hand, foes) & ~announced_trumps(public, friends)


@inline
def announced_trumps(public: PublicState, seats: SeatSet) -> CardSet:
    """The black queens that the bidding has shown to be dealt to one of these seats."""
    if not has(seats, public["declarer"]):
        return 0
    if public["game"] == LARGE:
        return (1 << SPADILLE) | (1 << BASTA)
    return 1 << SPADILLE if public["game"] == VERSCHEIH else 0


@inline
def ruffed_by(public: PublicState, seats: SeatSet, trumps: CardSet) -> CardSet:
    """The suits that one of these seats has shown out of, while it may still have a trump."""
    suits = 0
    for seat in range(SEATS):
        void = public["shown_void"][seat]
        may_have_a_trump = (trumps & ~void) != 0
        suits |= void if has(seats, seat) & may_have_a_trump else 0
    return suits
