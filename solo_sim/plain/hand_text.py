"""Cards written suit by suit: `♠QT ♥A7 ♦J ♣A`, `Pik Dame Zehn`, or bridge's `QT.A7.J.A`."""

import re

from dealkit.cards import RANK_SPELLINGS, SUIT_SPELLINGS, Card, can_read, fold, parse_card, words
from dealkit.errors import InputError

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
        holdings = list(zip(map(SUIT_SPELLINGS.__getitem__, parts[::2]), parts[1::2], strict=True))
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
