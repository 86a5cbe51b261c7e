"""The pack, the deal, and which card beats which."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from dealkit.cards import (
    RANK_SPELLINGS,
    SUIT_SPELLINGS,
    SUITS,
    Card,
    can_read,
    card_phrases,
    fold,
    parse_card,
    words,
)
from dealkit.deals import looks_like_number, parse_deal_number, shuffled
from dealkit.errors import InputError, located

RANKS = "7TJQKA"  # of a plain suit, from the bottom
PACK = [Card(rank, suit) for suit in SUITS for rank in RANKS]
CARDS_BY_NAME = {str(card): card for card in PACK}
SEATS = (1, 2, 3, 4)
HAND_SIZE = 6
SPADILLE, BASTA = Card("Q", "C"), Card("Q", "S")
MATADOR_NAMES = ("spadille", "manille", "basta")  # from the top
TRUMP = "trumps"

Hands = dict[int, list[Card]]


def deal_hands(deal: int) -> Hands:
    cards = shuffled(PACK, deal)
    return {seat: cards[(seat - 1) * HAND_SIZE : seat * HAND_SIZE] for seat in SEATS}


def format_hands(hands: Hands) -> str:
    return " / ".join(" ".join(map(str, hand)) for hand in hands.values())


def parse_solo_card(text: str, trumps: str | None = None) -> Card:
    """The card written, or InputError. `trumps` tell which card the Manille is."""
    name = fold(text)
    if name not in MATADOR_NAMES:
        return _of_the_pack(parse_card(text))
    if trumps:
        return matadors(trumps)[MATADOR_NAMES.index(name)]
    if name == "manille":
        raise InputError("the Manille is the 7 of trumps, which are not known here: write as in 7H")
    return SPADILLE if name == "spadille" else BASTA


def parse_cards(text: str, trumps: str | None = None) -> list[Card]:
    """Any number of cards, one by one or suit by suit, in the order written."""
    cards = cards_by_suit(text)
    phrases = card_phrases(text)
    if cards is None or all(can_read(parse_card, phrase) for phrase in phrases):
        cards = []
        for phrase in phrases:
            of_a_suit = cards_by_suit(phrase)
            if of_a_suit is None:
                cards.append(parse_solo_card(phrase, trumps))
            else:
                cards += of_a_suit
    return [_of_the_pack(card) for card in cards]


def _of_the_pack(card: Card) -> Card:
    if card not in PACK:
        raise InputError(f"{card} is not in Solo's pack, whose ranks are A K Q J T 7")
    return card


def parse_hands(text: str, trumps: str | None = None) -> Hands:
    """A deal number, or four hands with slashes between them."""
    if looks_like_number(text):
        with located("deal"):
            return deal_hands(parse_deal_number(text))
    written = text.split("/")
    if len(written) == 1 and "." in text:  # bridge puts spaces between its hands
        written = words(text)
    if len(written) != len(SEATS):
        raise InputError("a deal is a number, or four hands in quotes with / between them")
    hands = {}
    for seat, hand in zip(SEATS, written, strict=True):
        with located(f"seat {seat}"):
            hands[seat] = parse_hand(hand, trumps)
    check_once_each([card for hand in hands.values() for card in hand])
    return hands


def parse_hand(text: str, trumps: str | None = None) -> list[Card]:
    hand = parse_cards(text, trumps)
    if len(hand) != HAND_SIZE:
        raise InputError(f"a hand has {HAND_SIZE} cards, not {len(hand)}")
    check_once_each(hand)
    return hand


def check_once_each(cards: Sequence[Card]) -> None:
    for card, copies in Counter(cards).items():
        if copies > 1:
            raise InputError(f"{card} is dealt more than once")


def matadors(trumps: str) -> list[Card]:
    """The three highest trumps, from the top."""
    return [SPADILLE, Card("7", trumps), BASTA]


def suit_of(card: Card, trumps: str) -> str:
    return TRUMP if card.suit == trumps or card in (SPADILLE, BASTA) else card.suit


def following(hand: Sequence[Card], trick: Sequence[Card], trumps: str) -> list[Card]:
    """The cards that may be played to a trick."""
    if not trick:
        return list(hand)
    suit_led = _suit_mates(trick[0], trumps)
    return [card for card in hand if card in suit_led] or list(hand)


@cache
def _suit_mates(card: Card, trumps: str) -> frozenset[Card]:
    return frozenset(other for other in PACK if suit_of(other, trumps) == suit_of(card, trumps))


def height(card: Card, trumps: str) -> int:
    """A card's place in its suit. Of two cards in a suit, the higher wins."""
    order = [*RANKS, *reversed(matadors(trumps))]
    return order.index(card if card in order else card.rank)


def winning_card(trick: Sequence[Card], trumps: str) -> Card:
    return max(trick, key=_strengths(trick[0], trumps).__getitem__)


@cache
def _strengths(lead: Card, trumps: str) -> dict[Card, tuple[bool, bool, int]]:
    def strength(card: Card) -> tuple[bool, bool, int]:
        suit = suit_of(card, trumps)
        return suit == TRUMP, suit == suit_of(lead, trumps), height(card, trumps)

    return {card: strength(card) for card in PACK}


BRIDGE_ORDER = "SHDC"

_SUIT = re.compile(f"({'|'.join(sorted(SUIT_SPELLINGS, key=len, reverse=True))}):?")
_SHORT_RANK = re.compile("10|.")
_SUIT_LETTER = re.compile(r"([cdhs]):?((?:10|[akqjt2-9])+|-)")  # no D or B: D is diamonds here
_VOID = re.compile("[-\u2013\u2014]*")


def cards_by_suit(text: str) -> list[Card] | None:
    """The cards of a text that goes suit by suit, or None if it is not of this form."""
    folded = " ".join(words(fold(text)))
    if lettered := _SUIT_LETTER.fullmatch(folded):
        holdings = [(lettered[1].upper(), lettered[2])]
    elif folded.count(".") == len(BRIDGE_ORDER) - 1:
        holdings = list(zip(BRIDGE_ORDER, folded.split("."), strict=True))
    else:
        before, *parts = _SUIT.split(folded)
        if before or not parts or any(map(_is_rank_then_suit, folded.split())):
            return None
        if len(parts) > 2 and not all(map(str.strip, parts)):  # in `♠ Q 7 ♥`, the 7 is a heart
            return None
        suits = [SUIT_SPELLINGS[spelling] for spelling in parts[::2]]
        holdings = list(zip(suits, parts[1::2], strict=True))
    cards = []
    for suit, holding in holdings:
        for place, word in enumerate(holding.split()):
            if place and word == "as" and suit != "S" and "As" in words(text):
                raise InputError("'As' may be this suit's Ace or that of spades: write Ass or AS")
            ranks = _ranks(word)
            if ranks is None or (place and can_read(parse_card, word)):  # ♥7 KD is two suits
                return None
            cards += [Card(rank, suit) for rank in ranks]
    return cards


def _is_rank_then_suit(word: str) -> bool:
    return word.endswith(tuple(SUIT_SPELLINGS)) and can_read(parse_card, word)


def _ranks(word: str) -> list[str] | None:
    if _VOID.fullmatch(word):
        return []
    word = word.removeprefix("-")
    names = [word] if word in RANK_SPELLINGS else _SHORT_RANK.findall(word)
    if all(name in RANK_SPELLINGS for name in names):
        return [RANK_SPELLINGS[name] for name in names]
    return None
