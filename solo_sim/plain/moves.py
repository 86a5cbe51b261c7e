"""Moves, which the plain engine keeps in their written form."""

from dealkit.cards import parse_moves, parse_suit
from dealkit.errors import InputError
from solo_sim.plain.cards import parse_solo_card

Move = str


def parse_move(text: str) -> Move:
    """The move as the program writes it."""
    kind, colon, subject = text.lower().partition(":")
    if not colon:
        if kind in ("pass", "question", "knock", "stop", "tou"):
            return kind
        if not kind.isalpha() or len(kind) <= 2:
            return str(parse_solo_card(text))
    elif kind in ("solo", "trumps"):
        return f"{kind}:{parse_suit(subject)}"
    elif kind == "call":
        return f"call:{parse_solo_card(subject)}"
    raise InputError(
        f"{text!r} is not a move: write pass, question, knock, solo:H, call:AS, trumps:D,"
        " a card, stop or tou"
    )


def parse_line(text: str) -> list[Move]:
    return parse_moves(text, parse_move)
