"""Open hands by relative rank.

Two arranged hands share a word. When a trick is over, the cards below each of its cards move up to
close the gap. So endings that differ only in the cards gone are the same words, and cards of one
hand that are equivalent are neighbouring bits.
"""

from typing import NewType

import numpy as np

from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import Record, inline
from solo_sim.compiled.cards import (
    ACE,
    SEVENS,
    SPADILLE,
    CardSet,
    below_in_suit,
    has,
)
from solo_sim.compiled.public_state import SEATS, Seat, SeatSet

Position = NewType("Position", Record)

HAND_BITS = 32
ONE_HAND = (1 << HAND_BITS) - 1
TOPS = (SEVENS << ACE) | (1 << SPADILLE)  # the highest card still in play of each suit

# The position at the start of a trick, and what the search needs of it.
POSITION = np.dtype(
    [
        ("pairs", np.int64, 2),  # seats 0 and 1, then seats 2 and 3
        ("hands", np.int64, SEATS),  # the same, unpacked
        ("leader", np.int64),
        ("needed", np.int64),  # the tricks that the side has yet to take
        ("led", np.int64),
    ],
    align=True,
)


@inline
def close_gaps(position: Position, first_pair: int, second_pair: int, gone: CardSet) -> None:
    """Fill the position with these pairs of hands, less the cards that are gone."""
    while gone:
        card = lowest_bit(gone)
        gone &= gone - 1
        first_pair, second_pair = without(first_pair, card), without(second_pair, card)
    position["pairs"][0], position["pairs"][1] = first_pair, second_pair
    hands = position["hands"]
    hands[0], hands[1] = first_pair & ONE_HAND, (first_pair >> HAND_BITS) & ONE_HAND
    hands[2], hands[3] = second_pair & ONE_HAND, (second_pair >> HAND_BITS) & ONE_HAND


@inline
def without(pair: int, card: int) -> int:
    """A pair of hands with a card taken out, and the lower cards of its suit moved up."""
    in_both_hands = 1 | (1 << HAND_BITS)
    lower = below_in_suit(card) * in_both_hands
    staying = pair & ~(lower | (in_both_hands << card))
    moved_up = (pair & lower) << 1
    return staying | moved_up


@inline
def distinct(cards: CardSet) -> CardSet:
    """The highest card of each unbroken run."""
    just_below_another = (cards >> 1) & ~TOPS
    return cards & ~just_below_another


@inline
def mask_if_in(side: SeatSet, seat: Seat) -> int:
    """All bits if the seat is on this side, and otherwise none. It spares the search a branch."""
    return -has(side, seat)


@inline
def seat_after(seat: Seat, places: int) -> Seat:
    return (seat + places) & (SEATS - 1)
