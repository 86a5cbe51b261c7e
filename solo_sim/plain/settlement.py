"""The tariff, and who pays what. Every payment that the program reports is worked out here."""

from collections.abc import Mapping
from math import gcd
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from dealkit.cards import words
from dealkit.deals import parse_count
from dealkit.errors import InputError, located
from dealkit.files.text import read_overrides
from dealkit.variants import format_assignments
from solo_sim.plain.cards import SEATS

GAMES = ("question", "solo", "verscheih", "large")
ENDINGS = ("plain", "first", "tou")

Tariff = Mapping[str, int]
PRICES = range(100_001)

DEFAULT_TARIFF: Tariff = MappingProxyType(
    {
        "question": 4,
        "solo": 2,
        "solo_hearts": 4,
        "verscheih": 4,
        "verscheih_hearts": 6,
        "large": 4,
        "large_hearts": 8,
        "matadors": 3,
        "matadors_hearts": 6,
        "first": 2,
        "tou": 8,
        "tou_hearts_factor": 2,
        "knock": 2,
    }
)


def read_tariff(path: Path | None) -> Tariff:
    return read_overrides(path, DEFAULT_TARIFF, PRICES) if path else dict(DEFAULT_TARIFF)


def lowest_terms(tariff: Tariff) -> Tariff:
    """The smallest whole prices in the same proportions. They make the same moves best."""
    prices = {key: cents for key, cents in tariff.items() if key != "tou_hearts_factor"}
    unit = gcd(*prices.values()) or 1
    return {**tariff, **{key: cents // unit for key, cents in prices.items()}}


def are_proportional(one: Tariff, other: Tariff) -> bool:
    return lowest_terms(one) == lowest_terms(other)


def format_tariff(tariff: Tariff) -> str:
    """The prices that differ from the default's, as in `solo=4 tou=10`, or else `default`."""
    changed = {key: tariff[key] for key, usual in DEFAULT_TARIFF.items() if tariff[key] != usual}
    return format_assignments(changed) or "default"


def parse_tariff(text: str) -> Tariff:
    """The reverse of `format_tariff`. The text may name any of the prices, or all."""
    if text.strip().lower() == "default":
        return dict(DEFAULT_TARIFF)
    named: dict[str, int] = {}
    with located("tariff"):
        for assignment in words(text.lower()):
            key, equals, cents = assignment.partition("=")
            if not equals:
                raise InputError(f"{text!r} is not a tariff: write default, or as in solo=4 tou=10")
            if key not in DEFAULT_TARIFF:
                raise InputError(f"unknown key {key!r}: the keys are {', '.join(DEFAULT_TARIFF)}")
            if key in named:
                raise InputError(f"{key} is given twice")
            named[key] = parse_count(cents, PRICES[0], PRICES[-1])
    return {**DEFAULT_TARIFF, **named}


class Outcome(NamedTuple):
    """All that decides the payments. `won` and `matadors` are the declarers'."""

    game: str
    trumps: str
    declarer: int
    partner: int | None
    won: bool
    ending: str
    matadors: bool

    def check(self) -> None:
        """Raise InputError if no game can end like this."""
        if self.game == "question" and self.trumps != "H":
            raise InputError("a Question is always played in hearts")
        if self.game == "solo" and self.partner:
            raise InputError("a Solo has no partner")
        if self.game != "solo" and self.partner in (None, self.declarer):
            raise InputError(f"a {self.game.title()} needs a partner, in another seat")
        if self.game == "solo" and self.matadors and self.ending == "first" and not self.won:
            raise InputError(
                "the defenders cannot have the first: a soloist with the matadors takes one of the"
                " first four tricks"
            )


class Settlement(NamedTuple):
    items: dict[str, int]  # the tariff's entries that make up the value
    factor: int
    for_game: list[int]  # by seat
    for_knock: list[int]

    @property
    def value(self) -> int:
        return sum(self.items.values()) * self.factor

    @property
    def pay(self) -> list[int]:
        return [game + knock for game, knock in zip(self.for_game, self.for_knock, strict=True)]


def settle(outcome: Outcome, tariff: Tariff) -> Settlement:
    in_hearts = outcome.trumps == "H"
    keys = [outcome.game]
    if outcome.matadors:
        keys.append("matadors")
    keys = [f"{key}_hearts" if in_hearts and key != "question" else key for key in keys]
    if outcome.ending != "plain":
        keys.append(outcome.ending)
    items = {key: tariff[key] for key in keys}
    factor = tariff["tou_hearts_factor"] if in_hearts and outcome.ending == "tou" else 1

    to_declarer = sum(items.values()) * factor * (1 if outcome.won else -1)
    if outcome.game == "solo":
        for_game = _from_each_other_seat(outcome.declarer, to_declarer)
    else:
        declarers = (outcome.declarer, outcome.partner)
        for_game = [to_declarer if seat in declarers else -to_declarer for seat in SEATS]
    knock = tariff["knock"] if outcome.game == "large" else 0
    return Settlement(items, factor, for_game, _from_each_other_seat(outcome.declarer, knock))


def _from_each_other_seat(receiver: int, cents: int) -> list[int]:
    return [3 * cents if seat == receiver else -cents for seat in SEATS]
