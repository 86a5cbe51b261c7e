"""The two languages of the sheet and the chart. Each text stands in both, side by side."""

from typing import NamedTuple

from dealkit.cards import SUIT_NAMES
from dealkit.errors import InputError
from solo_sim.plain.german_errors import in_german

LANGUAGES = ("en", "de")
GERMAN_SUITS = {"C": "Kreuz", "D": "Karo", "H": "Herz", "S": "Pik"}
GERMAN_GAMES = {"question": "Frage", "solo": "Solo", "large": "Großer", "verscheih": "Verscheih"}


class BilingualError(InputError):
    def __init__(self, english: str, german: str) -> None:
        super().__init__(english)
        self.german = german


class Language(NamedTuple):
    code: str = "en"

    def __call__(self, english: str, german: str) -> str:
        return german if self.code == "de" else english

    def suit(self, suit: str) -> str:
        return self(SUIT_NAMES[suit], GERMAN_SUITS[suit])

    def game(self, game: str) -> str:
        return self(game.title(), GERMAN_GAMES[game])

    def solo(self, trumps: str) -> str:
        return self(f"Solo in {SUIT_NAMES[trumps]}", f"{GERMAN_SUITS[trumps]}-Solo")

    def card(self, with_symbol: str) -> str:
        return self(with_symbol, with_symbol.translate(str.maketrans("QJ", "DB")))

    def number(self, written: str) -> str:
        return self(written, written.translate(str.maketrans(".,", ",.")))

    def cents(self, cents: int) -> str:
        return self("1 cent" if cents == 1 else f"{cents} cents", f"{cents} Cent")

    def price(self, cents: int) -> str:
        return self(f"{cents}¢", f"{cents}\N{NO-BREAK SPACE}ct")

    def cause(self, error: InputError) -> str:
        german = error.german if isinstance(error, BilingualError) else in_german(str(error))
        return self(str(error), german)


ENGLISH = Language()
