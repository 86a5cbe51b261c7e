"""A sheet in a spreadsheet, under headings. Each row becomes the line that it means."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from dealkit.files.formats import as_written
from solo_sim.sheet.shorthand import plain_words

_HEADINGS = {
    "declarer": "declarer player name spieler spielerin spielmacher wer",
    "game": "game spiel ansage",
    "trumps": "trumps suit trumpf farbe",
    "partner": "partner partnerin with mit",
    "won": "won gewonnen",
    "lost": "lost verloren",
    "matadors": "matadors matadore",
    "first": "first ersten erste",
    "tou": "tou",
    "note": "note notes notiz bemerkung",
    "tariff": "tariff",
    "ignored": "number no nr nummer date datum value knock items version",
}
_KINDS = {heading: kind for kind, headings in _HEADINGS.items() for heading in headings.split()}
_OPPOSITES = {"won": "lost", "lost": "won", "matadors": "", "first": "", "tou": ""}
_YES = ("1", "x", "yes", "ja", "true", "wahr")
_NO = ("0", "no", "nein", "not", "nicht", "false", "falsch")
_SUM_OF = re.compile(r"(pay|total)[_ ](.+)", re.IGNORECASE)  # a name, in our own export


class SheetRow(NamedTuple):
    line: str
    note: str
    players: list[str]  # whom it names
    paid: list[str]  # who has a pay, in our own export
    tariff: str


def are_headings(cells: Sequence[str]) -> bool:
    return {"declarer", "game"} <= set(map(_kind_of, cells))


def names_in_headings(headings: Sequence[str]) -> list[str]:
    return [own[2] for own in map(_SUM_OF.fullmatch, headings) if own and own[1].lower() == "pay"]


def read_row(headings: Sequence[str], cells: Sequence[str]) -> SheetRow:
    """A cell under an unknown heading, such as `result`, counts as words of the line."""
    words = []
    named = dict.fromkeys(("declarer", "partner", "note", "tariff"), "")
    paid = []
    for heading, written in zip_longest(headings, cells, fillvalue=""):
        kind = _kind_of(heading)
        cell = as_written(written.strip())
        if not cell.strip("-\u2013") or kind == "ignored":
            continue
        answer = re.sub(r"[.,]0+$", "", cell.lower())
        if (kind, answer) == ("matadors", "3"):
            answer = "yes"
        if _SUM_OF.fullmatch(heading):
            if answer != "0":
                paid += names_in_headings([heading])
        elif kind in named:
            named[kind] = cell
        elif kind in _OPPOSITES and answer in (*_YES, *_NO):
            if word := kind if answer in _YES else _OPPOSITES[kind]:
                words.append(f"{word};")  # or "nicht" in the next cell might be about this one
        elif cell != "plain":
            words.append(cell)
    players = [name for name in (named["declarer"], named["partner"]) if name]
    line = " ".join([named["declarer"], *words, *(f"with {name}" for name in players[1:])])
    return SheetRow(line.strip(), named["note"], players, paid, named["tariff"])


def _kind_of(heading: str) -> str:
    words = [word for word in plain_words(heading) if word not in ("the", "die")]
    return _KINDS.get("".join(words), "")
