"""The asker's hand: reading it, saying back what was understood, and what it tells."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from dealkit.cards import SUIT_NAMES, Card, card_with_symbol
from dealkit.errors import InputError
from dealkit.prose import counted, listed
from solo_sim.plain.cards import (
    BASTA,
    HAND_SIZE,
    PACK,
    SEATS,
    SPADILLE,
    TRUMP,
    height,
    parse_hand,
    suit_of,
)
from solo_sim.plain.game import PlainGame
from solo_sim.plain.premise import UNKNOWN_CARD, parse_partial_hand
from solo_sim.plain.record import cards_played, tricks_of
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


def describe_hand(dealt: Sequence[Card], played: Sequence[Card]) -> list[str]:
    """The hand in words, so that a German who meant Kreuz-Dame by KD sees the mistake."""
    held = []
    if unplayed := [card for card in dealt if card not in played]:
        held.append(_in_words(unplayed))
    if len(dealt) < HAND_SIZE:
        held.append(counted(HAND_SIZE - len(dealt), "unknown card"))
    lines = [f"You hold: {', and '.join(held)}."]
    if played:
        lines.append(f"You have played: {_in_words(played)}.")
    return lines


def notes_on_unknown_cards(known: Sequence[Card]) -> list[str]:
    """About the bids that only some of the possible hands allow."""
    notes = []
    queens_lacking = len({SPADILLE, BASTA} - set(known))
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


def what_is_known(game: PlainGame, names: Mapping[int, str] | None = None) -> list[str]:
    """What the seat to move knows for sure of the other hands, in sentences."""
    if game.phase not in ("card", "choice"):
        return []
    me = game.to_move
    played = cards_played(game)
    trumps_out = " ".join(map(card_with_symbol, _trumps_out(game)))
    sentences = [f"Trumps still out: {trumps_out or 'none'}."]
    for seat in sorted({*SEATS} - {me}):
        name = names[seat] if names else f"Seat {seat}"
        if lacking := _suits_not_followed(game, seat):
            sentences.append(f"{name} has no {listed(lacking, 'or')}.")
        is_known_partner = seat == game.partner and game.knows_partner(me)
        if is_known_partner and game.called and game.called not in played:
            sentences.append(f"{name} holds the called {card_with_symbol(game.called)}.")
    if game.called and not game.knows_partner(me):
        sentences.append(f"Who holds the called {card_with_symbol(game.called)} is still hidden.")
    return sentences


def _trumps_out(game: PlainGame) -> list[Card]:
    """Those that the seat to move has not seen, from the top."""
    seen = {*cards_played(game), *game.hands[game.to_move]}
    out = [card for card in PACK if card not in seen and suit_of(card, game.trumps) == TRUMP]
    return sorted(out, key=lambda card: -height(card, game.trumps))


def _suits_not_followed(game: PlainGame, seat: int) -> list[str]:
    """Their names, each once."""
    names = []
    for trick in tricks_of(game):
        suits = {player: suit_of(card, game.trumps) for player, card in trick}
        leader, _ = trick[0]
        led = suits[leader]
        if seat in suits and suits[seat] != led:
            names.append(SUIT_NAMES.get(led, "trumps"))
    return list(dict.fromkeys(names))
