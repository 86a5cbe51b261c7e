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


def what_is_known(game: PlainGame, names: Mapping[int, str] | None = None) -> list[str]:
    """What the seat to move knows for sure of the other hands, in sentences."""
    me, trumps, played = game.to_move, game.trumps, cards_played(game)
    if game.phase not in ("card", "choice"):
        return []
    out = [
        card
        for card in PACK
        if card not in (*played, *game.hands[me]) and suit_of(card, trumps) == TRUMP
    ]
    out.sort(key=lambda card: -height(card, trumps))
    facts = [f"Trumps still out: {' '.join(map(card_with_symbol, out)) or 'none'}."]
    for seat in sorted({*SEATS} - {me}):
        name, lacking = names[seat] if names else f"Seat {seat}", []
        for trick in tricks_of(game):
            suits = {player: suit_of(card, trumps) for player, card in trick}
            if suits.get(seat, led := suits[trick[0][0]]) != led:
                lacking.append(SUIT_NAMES.get(led, "trumps"))
        if lacking:
            facts.append(f"{name} has no {listed(list(dict.fromkeys(lacking)), 'or')}.")
        if (
            game.called
            and game.called not in played
            and game.knows_partner(me)
            and seat == game.partner
        ):
            facts.append(f"{name} holds the called {card_with_symbol(game.called)}.")
    if game.called and not game.knows_partner(me):
        facts.append(f"Who holds the called {card_with_symbol(game.called)} is still hidden.")
    return facts
