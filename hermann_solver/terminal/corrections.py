"""Putting right a real card that was mistyped, however long ago."""

from dealkit.cards import Card, card_phrases, card_with_symbol, parse_card
from dealkit.errors import InputError
from hermann_solver.plain.named_cards import (
    ThirdCopyError,
    played_from,
    spots_of,
    whereabouts,
    with_cards,
)
from hermann_solver.plain.position import Position
from hermann_solver.plain.record import Record, Spot, UnnamedCardError
from hermann_solver.terminal.dialogue import Dialogue, Say
from hermann_solver.terminal.prompts import Prompts

COMMANDS = ("c", "correct")
_UNCHANGED = "nothing is corrected"


def correct(record: Record, prompts: Prompts, text: str) -> Dialogue[None]:
    """`text` has pairs of a wrong card and the right one. After an InputError all is as it was."""
    text = text or (yield from prompts.ask("The wrong card, and then the right one"))
    cards = list(map(parse_card, card_phrases(text)))
    if not cards or len(cards) % 2:
        raise InputError("name the wrong card and then the right one, as in: c 9h 9d")
    changes: dict[Spot, Card] = {}
    for wrong, right in zip(cards[::2], cards[1::2], strict=True):
        spots = [spot for spot in spots_of(record.start, wrong) if spot not in changes]
        changes[(yield from _chosen(record, prompts, wrong, spots))] = right
    try:
        start = with_cards(record.start, changes)
    except ThirdCopyError as error:
        raise InputError(
            f"{error}. If one of them is wrong too, correct both at once, as in: c 9h 9d, 9d 9h"
        ) from None

    corrected, obstacle = yield from _played_from(start, record, prompts)
    if obstacle:
        number = len(corrected.moves) + 1
        note = f"Then move {number} could not be made: {obstacle}."
        if not (yield from prompts.confirm(f"Take back the moves from {number} on?", note=note)):
            raise InputError(_UNCHANGED)
        yield Say(f"Lay the cards as they were before move {number}. Those named stay known.")
    elif any(card.rank in "AK" for card in cards[::2]) and not (
        corrected.begun or corrected.unnamed()
    ):
        corrected.forget(corrected.position)  # the card under it has not been turned after all
    for spot, right in changes.items():
        yield Say(
            f"The {card_with_symbol(spot.card(record.start))} is now the {card_with_symbol(right)}."
        )
    record.start, record.moves, record.begun = corrected.start, corrected.moves, corrected.begun


def _chosen(record: Record, prompts: Prompts, card: Card, spots: list[Spot]) -> Dialogue[Spot]:
    if not spots:
        raise InputError(f"no {card_with_symbol(card)} has been named")
    if len(spots) == 1:
        return spots[0]
    places = dict(zip("12", spots, strict=True))
    note = "\n".join(f"{key}  {whereabouts(record, spot)}" for key, spot in places.items())
    answer = yield from prompts.ask(f"Which {card_with_symbol(card)}, 1 or 2", note=note)
    if answer not in places:
        raise InputError(_UNCHANGED)
    return places[answer]


def _played_from(
    start: Position, record: Record, prompts: Prompts
) -> Dialogue[tuple[Record, str | None]]:
    while True:
        try:
            return played_from(start, record)
        except UnnamedCardError as unnamed:
            answer = yield from prompts.ask(f"Card {unnamed.how}")
            start = with_cards(start, {unnamed.spot: parse_card(answer)})
