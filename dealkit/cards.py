"""Playing cards, and the ways in which people write them."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from dealkit.errors import InputError, located

Move = TypeVar("Move")

RANKS = "A23456789TJQK"
SUITS = "CDHS"
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
SUIT_SYMBOLS = {"C": "♣♧", "D": "♦♢", "H": "♥♡", "S": "♠♤"}


class Card(NamedTuple):
    rank: str
    suit: str

    def __str__(self) -> str:
        return self.rank + self.suit

    @property
    def is_red(self) -> bool:
        return self.suit in "DH"


def _spellings() -> dict[str, Card]:
    ranks = {rank: rank for rank in RANKS} | {"10": "T"}
    # Bube and Dame need a suit symbol: beside a letter, D could be diamonds.
    german_ranks = ranks | {"B": "J", "D": "Q"}
    cards = {name + suit: Card(rank, suit) for name, rank in ranks.items() for suit in SUITS}
    for suit, symbols in SUIT_SYMBOLS.items():
        for symbol in symbols:
            for name, rank in german_ranks.items():
                cards[name + symbol] = cards[symbol + name] = Card(rank, suit)
    return cards


_SPELLINGS = _spellings()
_EMOJI_STYLE = "\ufe0f"  # phones put it after a suit symbol


def parse_card(text: str) -> Card:
    card = _SPELLINGS.get(text.upper().replace(_EMOJI_STYLE, ""))
    if card is None:
        raise InputError(f"{text!r} is not a card: write rank, then suit, as in TH or 7C")
    return card


def parse_suit(text: str) -> str:
    for suit, name in SUIT_NAMES.items():
        if text.lower() in (suit.lower(), name, *SUIT_SYMBOLS[suit]):
            return suit
    raise InputError(f"{text!r} is not a suit: use C, D, H or S")


def words(text: str) -> list[str]:
    """The items of a list of cards or moves, without its separators and `#` comments."""
    return re.findall(r"[^\s,;]+", re.sub(r"#.*", "", text))


def parse_moves(text: str, parse_move: Callable[[str], Move]) -> list[Move]:
    moves = []
    for number, word in enumerate(words(text), 1):
        with located(f"move {number}"):
            moves.append(parse_move(word))
    return moves
