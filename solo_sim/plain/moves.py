"""Moves, which the plain engine keeps in their written form."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

from dealkit.cards import SUIT_SPELLINGS, Card, fold, parse_suit, phrases, without_numbering, words
from dealkit.errors import InputError, located
from solo_sim.plain.cards import CARDS_BY_NAME, MATADOR_NAMES, SEATS, parse_solo_card, winning_card

Move = str

_GAME_NAMES = {
    "question": ("question", "frage", "fragt"),
    "solo": ("solo", "sollo"),
    "verscheih": ("verscheih",),
    "large": ("large", "grosser"),
}
_SAID = {
    "pass": ("pass", "passe", "weg"),
    "question": _GAME_NAMES["question"],
    "knock": ("knock", "knocks", "klopfen", "klopfe", "klopft", *_GAME_NAMES["large"]),
    "stop": ("stop", "stopp"),
    "tou": ("tou", "tout"),
}
_MOVE_OF_WORD = {word: move for move, said in _SAID.items() for word in said}
_KIND_OF_WORD = {
    "solo": "solo",
    **dict.fromkeys(("trumps", "trump", "trumpf"), "trumps"),
    **dict.fromkeys(("call", "ruf", "rufe"), "call"),
}
_KIND_FIRST = re.compile(rf"({'|'.join(_KIND_OF_WORD)})(?: ?: ?| in |[ -])(.*)")
_SUIT_FIRST = re.compile(rf"({'|'.join(SUIT_SPELLINGS)})[ -]?soll?o")


def parse_game(text: str) -> str:
    for game, names in _GAME_NAMES.items():
        if fold(text) in names:
            return game
    raise InputError(f"{text!r} is not a game: use {', '.join(_GAME_NAMES)}")


def parse_move(text: str, trumps: str | None = None) -> Move:
    """The move as the program writes it. `trumps` tell which card the Manille is."""
    folded = fold(text)
    if folded in _MOVE_OF_WORD:
        return _MOVE_OF_WORD[folded]
    if match := _SUIT_FIRST.fullmatch(folded):
        return f"solo:{parse_suit(match[1])}"
    if match := _KIND_FIRST.fullmatch(folded):
        kind = _KIND_OF_WORD[match[1]]
        if kind == "call":
            return f"call:{parse_solo_card(match[2])}"
        return f"{kind}:{parse_suit(match[2])}"
    if ":" not in folded and (not folded.isalpha() or len(folded) <= 2 or folded in MATADOR_NAMES):
        return str(parse_solo_card(text, trumps))
    with suppress(InputError):  # a longer word may still be a card, as Pikdame is
        return str(parse_solo_card(text))
    raise InputError(
        f"{text!r} is not a move: write pass, question, knock, solo:H, call:AS, trumps:D,"
        " a card, stop or tou"
    )


def parse_line(text: str) -> list[Move]:
    moves = []
    trumps = None
    for number, phrase in enumerate(phrases(words(without_numbering(text)), parse_move), 1):
        with located(f"move {number}"):
            move = parse_move(phrase, trumps)
        moves.append(move)
        trumps = next_trumps(trumps, move)
    return moves


def next_trumps(trumps: str | None, move: Move) -> str | None:
    """The trumps after one more move, or None while they are still to be named."""
    if move.startswith(("solo:", "trumps:")):
        return move[-1]
    return {"question": "H", "knock": None}.get(move, trumps)


def trumps_after(moves: Sequence[Move]) -> str | None:
    """The trumps of the highest bid so far, or None while they are still to be named."""
    return reduce(next_trumps, moves, None)


def cards_played_by(seat: int, moves: Sequence[Move]) -> list[Card]:
    """The cards that a seat has played, which follow from the moves alone."""
    trumps = trumps_after(moves) or "H"  # cards before trumps are refused later, with a reason
    cards = [CARDS_BY_NAME[move] for move in moves if move in CARDS_BY_NAME]
    leader = SEATS[0]
    played = []
    for start in range(0, len(cards), len(SEATS)):
        trick = cards[start : start + len(SEATS)]
        seats = [*SEATS[leader - 1 :], *SEATS[: leader - 1]]
        played += [card for card, player in zip(trick, seats, strict=False) if player == seat]
        leader = seats[trick.index(winning_card(trick, trumps))]
    return played
