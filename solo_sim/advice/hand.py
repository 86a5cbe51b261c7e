"""The asker's hand: reading it, and saying back what was understood."""

from collections.abc import Sequence
from contextlib import suppress

from dealkit.cards import Card
from dealkit.errors import InputError
from dealkit.stats.formatting import counted
from solo_sim.plain.cards import BASTA, HAND_SIZE, SPADILLE, parse_hand
from solo_sim.plain.premise import UNKNOWN_CARD, parse_partial_hand
from solo_sim.plain.words import card_in_words


def parse_dealt_hand(text: str, played: Sequence[Card], trumps: str | None) -> list[Card]:
    """The hand as dealt, from that or from the cards still held. A `??` is left out."""
    if UNKNOWN_CARD.search(text):
        return parse_partial_hand(text, trumps)
    written = " ".join(map(str, played))
    with suppress(InputError):
        return parse_hand(f"{text}\n{written}", trumps)
    try:
        return parse_hand(text, trumps)
    except InputError as error:
        if not 0 < len(played) < HAND_SIZE:
            raise
        raise InputError(
            f"{error}. Give the cards as dealt, or the {HAND_SIZE - len(played)} still held"
            f" after {written}"
        ) from None


def describe_hand(dealt: Sequence[Card], played: Sequence[Card]) -> str:
    """The hand in words, so that a German who meant Kreuz-Dame by KD sees the mistake."""
    held = [_in_words([card for card in dealt if card not in played])]
    held += [counted(HAND_SIZE - len(dealt), "unknown card")] * (len(dealt) < HAND_SIZE)
    lines = [f"You hold: {', and '.join(filter(None, held))}."]
    if played:
        lines.append(f"You have played: {_in_words(played)}.")
    return "\n".join(lines)


def notes_on_unknown_cards(known: Sequence[Card]) -> list[str]:
    """About the bids that only some of the possible hands allow."""
    notes, queens_lacking = [], len({SPADILLE, BASTA} - set(known))
    if 0 < queens_lacking <= HAND_SIZE - len(known):
        notes.append(
            "A knock is left out: it needs both black queens, so name them to see its pay."
        )
    if len(known) < HAND_SIZE and all(card.rank in "AK" and card.suit != "H" for card in known):
        notes.append(
            "The hand of all three plain Aces and Kings cannot bid a Question. For that hand,"
            " the figure has the bid of your seat's player."
        )
    return notes


def _in_words(cards: Sequence[Card]) -> str:
    return ", ".join(map(card_in_words, cards))
