"""The two languages of the sheet and the chart. Each text stands in both, side by side."""

from typing import NamedTuple

from dealkit.cards import SUIT_NAMES

LANGUAGES = ("en", "de")
GERMAN_SUITS = {"C": "Kreuz", "D": "Karo", "H": "Herz", "S": "Pik"}
GERMAN_GAMES = {"question": "Frage", "solo": "Solo", "large": "Großer", "verscheih": "Verscheih"}


class Language(NamedTuple):
    code: str = "en"

    def __call__(self, english: str, german: str) -> str:
        return german if self.code == "de" else english

    def suit(self, suit: str) -> str:
        return self(SUIT_NAMES[suit], GERMAN_SUITS[suit])

    def game(self, game: str) -> str:
        return self(game.title(), GERMAN_GAMES[game])

    def card(self, with_symbol: str) -> str:
        return self(with_symbol, with_symbol.translate(str.maketrans("QJ", "DB")))

    def number(self, written: str) -> str:
        return self(written, written.translate(str.maketrans(".,", ",.")))


ENGLISH = Language()
