"""The asker's hand: reading it, and saying back what was understood."""

from collections.abc import Sequence
from contextlib import suppress

from dealkit.cards import Card
from dealkit.errors import InputError
from solo_sim.plain.cards import HAND_SIZE, PACK, SEATS, parse_hand, winning_card
from solo_sim.plain.moves import Move
from solo_sim.plain.words import card_in_words

_CARDS = {str(card): card for card in PACK}


def trumps_after(moves: Sequence[Move]) -> str | None:
    """The trumps of the highest bid so far, or None while they are still to be named."""
    trumps = None
    for move in moves:
        if move == "question":
            trumps = "H"
        elif move == "knock":
            trumps = None
        elif move.startswith(("solo:", "trumps:")):
            trumps = move[-1]
    return trumps


def cards_played_by(seat: int, moves: Sequence[Move]) -> list[Card]:
    """The cards that a seat has played, which follow from the moves alone."""
    trumps = trumps_after(moves) or "H"  # cards before trumps are refused later, with a reason
    cards = [_CARDS[move] for move in moves if move in _CARDS]
    leader, played = SEATS[0], []
    for start in range(0, len(cards), len(SEATS)):
        trick = cards[start : start + len(SEATS)]
        seats = [*SEATS[leader - 1 :], *SEATS[: leader - 1]]
        played += [card for card, player in zip(trick, seats, strict=False) if player == seat]
        leader = seats[trick.index(winning_card(trick, trumps))]
    return played


def parse_dealt_hand(text: str, played: Sequence[Card], trumps: str | None) -> list[Card]:
    """The hand as dealt, from that or from the cards still held."""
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
    lines = [f"You hold: {_in_words([card for card in dealt if card not in played])}."]
    if played:
        lines.append(f"You have played: {_in_words(played)}.")
    return "\n".join(lines)


def _in_words(cards: Sequence[Card]) -> str:
    return ", ".join(map(card_in_words, cards))
