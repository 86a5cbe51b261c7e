"""Playing cards, and the ways in which people write them."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from dealkit.errors import InputError

RANKS = "A23456789TJQK"
SUITS = "CDHS"
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
SUIT_SYMBOLS = {"C": "♣♧", "D": "♦♢", "H": "♥♡❤", "S": "♠♤"}
LONGEST_PHRASE = 4  # in words: call ace of spades

_OTHER_SUIT_NAMES = {
    "C": "club kreuz treff",
    "D": "diamond karo",
    "H": "heart herz",
    "S": "spade pik schueppen schueppe schippen schippe",
}
_RANK_NAMES = {
    "A": "ace ass as",
    "2": "two zwei",
    "3": "three drei",
    "4": "four vier",
    "5": "five fuenf",
    "6": "six sechs",
    "7": "seven sieben",
    "8": "eight acht",
    "9": "nine neun",
    "T": "10 ten zehn",
    "J": "jack b bube bauer",
    "Q": "queen d dame",
    "K": "king koenig",
}

# Both as `fold` leaves them. A suit's letter is not among its spellings.
SUIT_SPELLINGS = {
    name: suit
    for suit in SUITS
    for name in (SUIT_NAMES[suit], *_OTHER_SUIT_NAMES[suit].split(), *SUIT_SYMBOLS[suit])
}
RANK_SPELLINGS = {
    name: rank for rank in RANKS for name in (rank.lower(), *_RANK_NAMES[rank].split())
}

# Phones put a variation selector after a suit symbol.
_FOLDED = str.maketrans({"\ufe0e": "", "\ufe0f": "", "ä": "ae", "ö": "oe", "ü": "ue"})
_MOVE_NUMBER = re.compile(r"(?<![^\s,;])[0-9]+[.)]|^[ \t]*[0-9]+:(?=\s)", re.MULTILINE)


class Card(NamedTuple):
    rank: str
    suit: str

    def __str__(self) -> str:
        return self.rank + self.suit

    @property
    def is_red(self) -> bool:
        return self.suit in "DH"


def _spellings() -> dict[str, Card]:
    cards = {}
    # Beside a suit's letter, only English ranks: the D of Dame could be diamonds.
    for name, suit in product([*RANKS.lower(), "10"], SUITS):
        card = Card(RANK_SPELLINGS[name], suit)
        cards[name + suit.lower()] = cards[suit.lower() + name] = card
    for (rank_name, rank), (suit_name, suit) in product(
        RANK_SPELLINGS.items(), SUIT_SPELLINGS.items()
    ):
        card = Card(rank, suit)
        cards[f"{rank_name} of {suit_name}"] = card
        for gap in "", " ":
            cards[rank_name + gap + suit_name] = cards[suit_name + gap + rank_name] = card
    return cards


_SPELLINGS = _spellings()


def fold(text: str) -> str:
    """In lower case, with single spaces, `ss` for `ß`, `oe` for `ö`, and plain suit symbols."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().translate(_FOLDED).split())


def parse_card(text: str) -> Card:
    # Referees read every card that is played, so the plain form is tried before folding.
    card = _SPELLINGS.get(text.lower()) or _SPELLINGS.get(fold(text).replace("-", " "))
    if card is None:
        raise InputError(f"{text!r} is not a card: write rank, then suit, as in TH or 7C")
    return card


def parse_suit(text: str) -> str:
    folded = fold(text)
    suit = SUIT_SPELLINGS.get(folded, folded.upper())
    if suit not in SUIT_NAMES:
        raise InputError(f"{text!r} is not a suit: use C, D, H or S")
    return suit


def words(text: str) -> list[str]:
    """The items of a list of cards or moves, without its separators and `#` comments."""
    return re.findall(r"[^\s,;]+", re.sub(r"#.*", "", text))


def without_numbering(text: str) -> str:
    """A list of moves without its comments, and with a line break for each `1.`, `2)` or `3:`."""
    return _MOVE_NUMBER.sub("\n", re.sub(r"#.*", "", text))


def can_read(parse: Callable[[str], object], text: str) -> bool:
    try:
        parse(text)
    except InputError:
        return False
    return True


def phrases(items: Sequence[str], parse: Callable[[str], object]) -> Iterator[str]:
    """The words, of which those are joined that can be read only together, as `Pik Dame`."""
    start = 0
    while start < len(items):
        ends = range(start + 1, start + LONGEST_PHRASE + 1)
        end = next((end for end in ends if can_read(parse, " ".join(items[start:end]))), ends[0])
        yield " ".join(items[start:end])
        start = end


def card_phrases(text: str) -> list[str]:
    """What stands for each card in a list of cards."""
    return list(phrases(words(text), parse_card))


def card_with_symbol(card: Card) -> str:
    return card.rank.replace("T", "10") + SUIT_SYMBOLS[card.suit][0]
