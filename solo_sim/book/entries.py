"""Where each decision of the auction stands in a book.

A book has a page for each situation, and on it an entry for each hand. Apart from their queens,
clubs and spades are alike, so a hand shares its entry with its mirror image. An entry holds a
*slot*: one of the four suits (of a Solo, a call or trumps), or else pass, question or knock.

    Pages    The situation                            The hand
    bids     seat, the game bid so far                six cards
    calls    seat, game                               six cards
    trumps   seat, game, caller, the suit called      the five cards beside the Ace called
"""

from math import comb

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import inline
from solo_sim.compiled.cards import (
    ACES,
    CLUBS,
    ONE_SUIT,
    QUEEN,
    RANKS,
    SPADES,
    SUITS,
    CardSet,
    Suit,
    ranks_in,
)
from solo_sim.compiled.public_state import (
    BID_SOLO,
    CALL_ACE,
    CALL_KING,
    GAMES,
    LARGE,
    NAME_TRUMPS,
    NAMING,
    PASS,
    SEATS,
    MoveSet,
    PackedMove,
    PublicState,
)

SLOTS = SUITS + 3
NO_ENTRY = -1

_TWO_SUITS = 1 << (2 * RANKS)
_BESIDE_QUEEN = ONE_SUIT ^ (1 << QUEEN)
_IN_CLUBS = (1 << BID_SOLO) | (1 << CALL_ACE) | (1 << CALL_KING) | (1 << NAME_TRUMPS)


def _number_black_cards(hand_size: int) -> tuple[Integers, int]:
    """The first entry of the hands with each set of black cards, and the length of the page."""
    firsts = np.zeros(_TWO_SUITS, np.int32)
    length = 0
    for blacks in range(_TWO_SUITS):
        spades, clubs = divmod(blacks, 1 << RANKS)
        if blacks.bit_count() <= hand_size and (clubs & _BESIDE_QUEEN) >= (spades & _BESIDE_QUEEN):
            differing = (clubs ^ spades) & _BESIDE_QUEEN
            mirror_image = blacks ^ differing ^ (differing << RANKS)
            firsts[blacks] = firsts[mirror_image] = length
            length += comb(2 * RANKS, hand_size - blacks.bit_count())
    return firsts, length


def _number_red_cards() -> Integers:
    """The place of each set of red cards among the sets of its size."""
    places = np.zeros(_TWO_SUITS, np.int16)
    sizes = np.bitwise_count(np.arange(_TWO_SUITS))
    for size in range(2 * RANKS + 1):
        places[sizes == size] = np.arange(comb(2 * RANKS, size))
    return places


_FIRST_OF_SIX, _PAGE_OF_SIX = _number_black_cards(6)
_FIRST_OF_FIVE, _PAGE_OF_FIVE = _number_black_cards(5)
_RED_PLACES = _number_red_cards()
_TRUMPS_START = 2 * GAMES * SEATS * _PAGE_OF_SIX
ENTRIES = _TRUMPS_START + 2 * SEATS * (SEATS - 1) * SUITS * _PAGE_OF_FIVE


@inline
def entry_of(public: PublicState, hand: CardSet) -> tuple[int, bool]:
    """The entry for the seat to move, and whether it is written for the hand's mirror image."""
    seat = public["to_move"]
    if public["phase"] != NAMING:
        page = (public["phase"] * GAMES + public["game"]) * SEATS + seat
        return page * _PAGE_OF_SIX + _place(hand, _FIRST_OF_SIX), _is_mirrored(hand)
    if not public["called"] & ACES:  # a King is called too seldom to learn from
        return NO_ENTRY, False
    others = hand ^ public["called"]
    is_mirrored = _is_mirrored(others)
    page = (public["game"] == LARGE) * SEATS + seat
    page = page * (SEATS - 1) + (public["declarer"] - seat - 1) % SEATS
    page = page * SUITS + _suit_in_entry(lowest_bit(public["called"]) // RANKS, is_mirrored)
    return _TRUMPS_START + page * _PAGE_OF_FIVE + _place(others, _FIRST_OF_FIVE), is_mirrored


@inline
def moves_in_slot(slot: int, is_mirrored: bool) -> MoveSet:
    """All the moves that a slot can stand for. At most one of them is legal."""
    if slot >= SUITS:
        return 1 << (PASS + slot - SUITS)
    return _IN_CLUBS << _suit_in_entry(slot, is_mirrored)


@inline
def slot_of(move: PackedMove) -> int:
    """The slot that stands for a move, in the entry of a hand that is not mirrored."""
    return (move - BID_SOLO) % SUITS if move >= BID_SOLO else SUITS + move - PASS


@inline
def look_up(book: Integers, public: PublicState, hand: CardSet, legal: MoveSet) -> MoveSet:
    """The book's move as a set, which is empty if it has none."""
    entry, is_mirrored = entry_of(public, hand)
    return 0 if entry == NO_ENTRY else legal & moves_in_slot(book[entry], is_mirrored)


@inline
def _is_mirrored(hand: CardSet) -> bool:
    """Whether the book lists this hand with its clubs and spades exchanged."""
    clubs, spades = ranks_in(hand, CLUBS), ranks_in(hand, SPADES)
    return (clubs & _BESIDE_QUEEN) < (spades & _BESIDE_QUEEN)


@inline
def _suit_in_entry(suit: Suit, is_mirrored: bool) -> Suit:
    return CLUBS + SPADES - suit if is_mirrored & ((suit == CLUBS) | (suit == SPADES)) else suit


@inline
def _place(hand: CardSet, firsts: Integers) -> int:
    """The number of a hand's entry within its page."""
    blacks = (hand & ONE_SUIT) | ((hand >> (RANKS * SPADES)) << RANKS)
    reds = (hand >> RANKS) & (_TWO_SUITS - 1)
    return int(firsts[blacks] + _RED_PLACES[reds])
