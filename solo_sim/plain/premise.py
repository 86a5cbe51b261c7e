"""The *premise* of a what-if question: cards that seats hold, and moves that start every game."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dealkit.cards import Card
from dealkit.errors import InputError, located
from solo_sim.plain.cards import (
    BASTA,
    HAND_SIZE,
    PACK,
    SEATS,
    SPADILLE,
    Hands,
    check_once_each,
    parse_cards,
)
from solo_sim.plain.moves import Move, cards_played_by, parse_line, trumps_after

UNKNOWN_CARD = re.compile(r"\?\??")
_HALF_KNOWN = re.compile(r"(?<![^\s,;])(?:(?:10|[^\s,;?])\?|\?[^\s,;?])(?![^\s,;])")


class Premise(NamedTuple):
    held: tuple[tuple[int, tuple[Card, ...]], ...] = ()  # by seat, in the order of the pack
    history: tuple[Move, ...] = ()

    @property
    def settings(self) -> dict[str, str]:
        """An ordinary run has none."""
        held = " / ".join(
            f"seat {seat}: {' '.join(map(str, cards))}" for seat, cards in self.held if cards
        )
        texts = {"held": held, "history": " ".join(self.history)}
        return {name: text for name, text in texts.items() if text}

    @property
    def question(self) -> dict[str, str]:
        """The same settings, with an empty text for each that it lacks."""
        return {"held": "", "history": ""} | self.settings

    def placed(self) -> Hands:
        """The cards whose seat is certain. Raises InputError if they cannot all be there."""
        hands = {seat: cards_played_by(seat, self.history) for seat in SEATS}
        for seat, cards in self.held:
            hands[seat] += cards
        for seat, move in zip(SEATS, self.history, strict=False):
            if move == "knock":
                hands[seat] += [SPADILLE, BASTA]
        holders: dict[Card, int] = {}
        for seat, hand in hands.items():
            for card in hand:
                if holders.setdefault(card, seat) != seat:
                    raise InputError(
                        f"no deal allows the history: {card} would be with seats"
                        f" {holders[card]} and {seat}"
                    )
            hand[:] = sorted(set(hand), key=PACK.index)
            if len(hand) > HAND_SIZE:
                raise InputError(
                    f"no deal allows the history: seat {seat} would hold {' '.join(map(str, hand))}"
                )
        return hands


def parse_premise(hands: Sequence[str], seats: Sequence[int], history: str) -> Premise:
    """The first hand goes with the first seat, and so on. A single hand needs none."""
    with located("history"):
        moves = parse_line(history)
    if len(seats) > len(hands):
        raise InputError("a seat goes with a hand: give that too, or leave the seat out")
    if hands and not seats:
        seats = [SEATS[0]]
    if len(set(seats)) < len(hands):
        raise InputError("give each hand a seat of its own")
    with located("hand"):
        held = [
            sorted(parse_partial_hand(hand, trumps_after(moves)), key=PACK.index) for hand in hands
        ]
        check_once_each([card for cards in held for card in cards])
    return Premise(tuple(sorted(zip(seats, map(tuple, held), strict=True))), tuple(moves))


def parse_partial_hand(text: str, trumps: str | None = None) -> list[Card]:
    """The cards that are named in a hand with `??` for the others."""
    if half := _HALF_KNOWN.search(text):
        raise InputError(f"{half[0]!r} is half a card: name it in full, or write ?? for any card")
    named, unknown = UNKNOWN_CARD.subn(" ", text)
    cards = parse_cards(named.strip(" ,;"), trumps)
    if len(cards) + unknown != HAND_SIZE:
        raise InputError(
            f"a hand has {HAND_SIZE} cards, not {len(cards) + unknown}: write ?? for any card"
        )
    check_once_each(cards)
    return cards
