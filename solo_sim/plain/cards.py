"""The pack, the deal, and which card beats which."""

from collections import Counter
from collections.abc import Sequence

from dealkit.cards import SUITS, Card, parse_card, words
from dealkit.deals import looks_like_number, parse_deal_number, shuffled
from dealkit.errors import InputError, located

RANKS = "7TJQKA"  # of a plain suit, from the bottom
PACK = [Card(rank, suit) for suit in SUITS for rank in RANKS]
SEATS = (1, 2, 3, 4)
HAND_SIZE = 6
SPADILLE, BASTA = Card("Q", "C"), Card("Q", "S")
TRUMP = "trumps"

Hands = dict[int, list[Card]]


def deal_hands(deal: int) -> Hands:
    cards = shuffled(PACK, deal)
    return {seat: cards[(seat - 1) * HAND_SIZE : seat * HAND_SIZE] for seat in SEATS}


def parse_solo_card(text: str) -> Card:
    card = parse_card(text)
    if card not in PACK:
        raise InputError(f"{card} is not in Solo's pack, whose ranks are A K Q J T 7")
    return card


def parse_hands(text: str) -> Hands:
    """A deal number, or four hands with slashes between them."""
    if looks_like_number(text):
        with located("deal"):
            return deal_hands(parse_deal_number(text))
    written = text.split("/")
    if len(written) != len(SEATS):
        raise InputError("a deal is a number, or four hands in quotes with / between them")
    hands = {}
    for seat, hand in zip(SEATS, written, strict=True):
        with located(f"seat {seat}"):
            hands[seat] = [parse_solo_card(word) for word in words(hand)]
            if len(hands[seat]) != HAND_SIZE:
                raise InputError(f"a hand has {HAND_SIZE} cards, not {len(hands[seat])}")
    [(card, copies)] = Counter(card for hand in hands.values() for card in hand).most_common(1)
    if copies > 1:
        raise InputError(f"{card} is dealt more than once")
    return hands


def matadors(trumps: str) -> list[Card]:
    """The three highest trumps, from the top."""
    return [SPADILLE, Card("7", trumps), BASTA]


def suit_of(card: Card, trumps: str) -> str:
    return TRUMP if card.suit == trumps or card in (SPADILLE, BASTA) else card.suit


def winning_card(trick: Sequence[Card], trumps: str) -> Card:
    def strength(card: Card) -> tuple[bool, bool, int]:
        suit = suit_of(card, trumps)
        order = [*RANKS, *reversed(matadors(trumps))]
        height = order.index(card if card in order else card.rank)
        return suit == TRUMP, suit == suit_of(trick[0], trumps), height

    return max(trick, key=strength)
