"""Sets of cards as bits.

As dealt, a card is `6 * suit + rank`, with the suits C D H S and the ranks 7 T J Q K A. Once trumps
are named, a hand is *arranged*: its trumps move to the top byte, so that in every suit a higher bit
is a higher card.

    31  30  29  28 27 26 25 24   23     18 17     12 11      6 5       0
    QC  7   QS  A  K  Q  J  T  |  spades  |  hearts  | diamonds |  clubs  |
"""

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

DEALT_SPADILLE, DEALT_BASTA = 1 << (RANKS * CLUBS + QUEEN), 1 << (RANKS * SPADES + QUEEN)
BLACK_QUEENS = DEALT_SPADILLE | DEALT_BASTA

BASTA, MANILLE, SPADILLE = 29, 30, 31
TRUMPS = 0xFF << CARDS
MATADORS = 7 << BASTA


@inline
def ranks_in(hand: CardSet, suit: Suit) -> int:
    return (hand >> (RANKS * suit)) & ONE_SUIT


@inline
def arranged(hand: CardSet, trumps: Suit) -> CardSet:
    others = hand & ~BLACK_QUEENS
    ranks = ranks_in(others, trumps)
    return (
        (others & ~(ONE_SUIT << (RANKS * trumps)))
        | ((ranks >> 1) << CARDS)
        | ((ranks & 1) << MANILLE)
        | (((hand & DEALT_BASTA) != 0) << BASTA)
        | (((hand & DEALT_SPADILLE) != 0) << SPADILLE)
    )


@inline
def as_dealt(cards: CardSet, trumps: Suit) -> CardSet:
    """The reverse of `arranged`. It ignores the bits that stand for no arranged card."""
    ranks = (((cards >> CARDS) << 1) & ONE_SUIT) | ((cards >> MANILLE) & 1)
    others = (cards & PLAIN & ~(ONE_SUIT << (RANKS * trumps))) | (ranks << (RANKS * trumps))
    queens = (((cards >> BASTA) & 1) * DEALT_BASTA) | (((cards >> SPADILLE) & 1) * DEALT_SPADILLE)
    return (others & ~BLACK_QUEENS) | queens


@inline
def suit_of(card: Card) -> CardSet:
    """All the cards of an arranged card's suit."""
    return TRUMPS if card >= CARDS else ONE_SUIT << (card - card % RANKS)


@inline
def above(card: Card) -> CardSet:
    return -2 << card


@inline
def beaters(card: Card) -> CardSet:
    """The cards that take a trick from this one."""
    return (suit_of(card) | TRUMPS) & above(card)


@inline
def masters(hand: CardSet, rivals: CardSet) -> CardSet:
    """The cards of a hand that none of the rivals tops in its own suit."""
    found = _over_all(hand & TRUMPS, rivals & TRUMPS)
    for suit in range(SUITS):
        cards = ONE_SUIT << (RANKS * suit)
        found |= _over_all(hand & cards, rivals & cards)
    return found


@inline
def _over_all(cards: CardSet, rivals: CardSet) -> CardSet:
    return cards & (-1 << (highest_bit(rivals) + 1))
