"""Sets of cards as bits.

As dealt, a card is `6 * suit + rank`, with the suits C D H S and the ranks 7 T J Q K A. Once trumps
are named, a hand is *arranged*: its trumps move to the top byte, so that in every suit a higher bit
is a higher card.

    31  30  29  28 27 26 25 24   23     18 17     12 11      6 5       0
    QC  7   QS  A  K  Q  J  T  |  spades  |  hearts  | diamonds |  clubs  |
"""

import numpy as np

from dealkit.jit.bits import highest_bit
from dealkit.jit.kernel import inline

Card = int
CardSet = int
Suit = int

CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
SEVEN, TEN, JACK, QUEEN, KING, ACE = range(6)
SUITS, RANKS, CARDS = 4, 6, 24
ONE_SUIT = (1 << RANKS) - 1
PLAIN = (1 << CARDS) - 1
SEVENS = PLAIN // ONE_SUIT
ACES = SEVENS << ACE

DEALT_SPADILLE, DEALT_BASTA = 1 << (RANKS * CLUBS + QUEEN), 1 << (RANKS * SPADES + QUEEN)
BLACK_QUEENS = DEALT_SPADILLE | DEALT_BASTA

BASTA, MANILLE, SPADILLE = 29, 30, 31
TRUMPS = 0xFF << CARDS
MATADORS = 7 << BASTA

# The bits with at least one, two or four bits above them in their own suit.
NOT_TOPS = (PLAIN | TRUMPS) ^ ACES ^ (1 << SPADILLE)
_TWO_DOWN = NOT_TOPS & (NOT_TOPS >> 1)
_FOUR_DOWN = _TWO_DOWN & (_TWO_DOWN >> 2)

# By arranged card. A look-up is quicker than a division, and masking the index spares a check.
_SUIT_OF = np.array([ONE_SUIT << card // RANKS * RANKS for card in range(CARDS)] + [TRUMPS] * 8)
_BEATERS = (_SUIT_OF | TRUMPS) & (-2 << np.arange(len(_SUIT_OF)))


@inline
def has(members: int, member: int) -> int:
    """1 if a set of cards, seats or moves has this member, and otherwise 0."""
    return (members >> member) & 1


@inline
def whole_suit(suit: Suit) -> CardSet:
    """The six cards of a suit, as dealt."""
    return ONE_SUIT << (RANKS * suit)


@inline
def ranks_in(hand: CardSet, suit: Suit) -> int:
    """A hand's cards of one suit, shifted down to a bit for each rank."""
    return (hand >> (RANKS * suit)) & ONE_SUIT


@inline
def arranged(hand: CardSet, trumps: Suit) -> CardSet:
    """A hand as dealt, with its trumps moved to the top byte."""
    others = hand & ~BLACK_QUEENS
    ranks = ranks_in(others, trumps)
    plain = others & ~whole_suit(trumps)
    ten_to_ace = (ranks >> TEN) << CARDS
    manille = has(ranks, SEVEN) << MANILLE
    basta = ((hand & DEALT_BASTA) != 0) << BASTA
    spadille = ((hand & DEALT_SPADILLE) != 0) << SPADILLE
    return plain | ten_to_ace | basta | manille | spadille


@inline
def as_dealt(cards: CardSet, trumps: Suit) -> CardSet:
    """The reverse of `arranged`. It ignores the bits that stand for no arranged card."""
    ten_to_ace = ((cards >> CARDS) << TEN) & ONE_SUIT
    trump_ranks = ten_to_ace | (has(cards, MANILLE) << SEVEN)
    plain = cards & PLAIN & ~whole_suit(trumps)
    others = plain | (trump_ranks << (RANKS * trumps))
    queens = (has(cards, BASTA) * DEALT_BASTA) | (has(cards, SPADILLE) * DEALT_SPADILLE)
    return (others & ~BLACK_QUEENS) | queens


@inline
def suit_of(card: Card) -> CardSet:
    """All the cards of an arranged card's suit."""
    return int(_SUIT_OF[card & SPADILLE])


@inline
def above(card: Card) -> CardSet:
    """Every bit that is higher than the card's."""
    return -2 << card


@inline
def below_in_suit(card: Card) -> CardSet:
    """The lower cards of an arranged card's suit."""
    return suit_of(card) & ((1 << card) - 1)


@inline
def next_above(card: Card, cards: CardSet) -> CardSet:
    """The lowest of these cards that is above one in its suit, if there is any."""
    higher = cards & suit_of(card) & above(card)
    return higher & -higher


@inline
def next_below(card: Card, cards: CardSet) -> CardSet:
    return highest_only(cards & below_in_suit(card))


@inline
def highest_only(cards: CardSet) -> CardSet:
    return (1 << (highest_bit(cards) + 1)) >> 1


@inline
def beaters(card: Card) -> CardSet:
    """The cards that take a trick from this one."""
    return int(_BEATERS[card & SPADILLE])


@inline
def under(cards: CardSet) -> CardSet:
    """Every bit that has one of these cards above it in its suit."""
    lower = (cards >> 1) & NOT_TOPS
    lower |= (lower >> 1) & NOT_TOPS
    lower |= (lower >> 2) & _TWO_DOWN
    return lower | ((lower >> 4) & _FOUR_DOWN)


@inline
def masters(hand: CardSet, rivals: CardSet) -> CardSet:
    """The cards of a hand that none of the rivals tops in its own suit."""
    return hand & ~under(rivals)
