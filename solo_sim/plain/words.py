"""Cards and moves as a person says them, and as they are shown at the table."""

from dealkit.cards import SUIT_NAMES, SUIT_SYMBOLS, Card, can_read, card_with_symbol, parse_card
from solo_sim.plain.moves import Move

_RANK_NAMES = {"A": "Ace", "K": "King", "Q": "Queen", "J": "Jack", "T": "Ten", "7": "Seven"}
_DEEDS = {
    "pass": ("pass", "passing"),
    "question": ("bid a Question", "a Question"),
    "knock": ("knock", "knocking"),
    "stop": ("stop", "stopping"),
    "tou": ("go for Tou", "Tou"),
}


def card_in_words(card: Card) -> str:
    return f"{_RANK_NAMES[card.rank]} of {SUIT_NAMES[card.suit]}"


def move_with_symbol(move: Move) -> str:
    """As in `10♥`, `call A♠` and `solo ♦`, which `parse_move` reads again."""
    kind, _, subject = move.rpartition(":")
    if subject in SUIT_SYMBOLS:
        subject = SUIT_SYMBOLS[subject][0]
    elif can_read(parse_card, subject):
        subject = card_with_symbol(parse_card(subject))
    return f"{kind} {subject}".strip()


def move_as_order(move: Move) -> str:
    """As in "play A♥"."""
    return _in_words(move)[0]


def move_as_noun(move: Move) -> str:
    """As in "passing" and "A♥"."""
    return _in_words(move)[1]


def _in_words(move: Move) -> tuple[str, str]:
    if move in _DEEDS:
        return _DEEDS[move]
    kind, _, subject = move.rpartition(":")
    if kind == "solo":
        return f"bid a Solo in {SUIT_NAMES[subject]}", f"a Solo in {SUIT_NAMES[subject]}"
    if kind == "trumps":
        return f"make {SUIT_NAMES[subject]} trumps", SUIT_NAMES[subject]
    card = card_with_symbol(parse_card(subject))
    if kind == "call":
        return f"call {card}", f"calling {card}"
    return f"play {card}", card
