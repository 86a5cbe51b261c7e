"""The options of `simulate` and `compare`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dealkit.arguments import File, as_path, as_text, several, switch, whole
from dealkit.batch.declarations import Form, Names, Option, Repeats, Topic
from dealkit.batch.options import (
    BatchOptions,
    Entries,
    half_width,
    switch_option,
    up_to,
    variants_option,
)
from dealkit.batch.variation import GivenVariation, Prices, Variation, vary_option
from dealkit.bots.sources import Named
from dealkit.errors import InputError
from solo_sim.plain.cards import SEATS
from solo_sim.plain.descriptions import VARIANT_DESCRIPTIONS
from solo_sim.plain.game import VARIANTS
from solo_sim.plain.settlement import DEFAULT_TARIFF, PRICES
from solo_sim.players.defaults import DEFAULT_EFFORT, LARGEST_EFFORT
from solo_sim.players.descriptions import PLAYER_DESCRIPTIONS, PLAYER_FORMS

DEFAULT_PLAYER = "steady"
ADAPTING_PLAYER = "book"  # the default when a price varies
PLAYER_NAMES = Names("Players", PLAYER_DESCRIPTIONS, PLAYER_FORMS, separators=",+")

GivenHands = Sequence[str] | Mapping[int, str]  # the second names their seats


def _hands(given: object) -> GivenHands:
    if isinstance(given, Mapping):
        return {whole(seat, len(SEATS)): _cards(held) for seat, held in given.items()}
    return given if isinstance(given, Repeats) else [_cards(given)]


def _cards(held: object) -> str:
    return " ".join(map(str, several(held)))


def _seats(given: object) -> Sequence[int]:
    seats = given if isinstance(given, Repeats) else [given]
    return [whole(seat, len(SEATS)) for seat in seats]


def _moves(given: object) -> str:
    return " ".join(as_text(move, "pass") for move in several(given))


def _prices(given: object) -> Path | Mapping[str, int]:
    return given if isinstance(given, Mapping) else as_path(given)


def _cents(given: object) -> float:
    if "%" in str(given):
        raise InputError(f"it is in cents, as in 0.01, and not {given}")
    return half_width(given)


@dataclass(kw_only=True)
class SoloOptions(BatchOptions):
    precision: Option[float | None, float | None] = Option(
        _cents,
        "Run deals until the pay is known to within H cents either way.",
        metavar="H",
        topic=Topic.DEALS,
    )
    rules: Option[str | Iterable[str], Sequence[str]] = variants_option(
        VARIANTS, VARIANT_DESCRIPTIONS
    )
    hand: Option[str | Mapping[int, str] | None, GivenHands] = Option(
        _hands,
        'Give --seat these cards in every deal. ?? is any card, as in "QC QS ?? ?? ?? ??".',
        (),
        Form.REPEATED,
        "CARDS",
        topic=Topic.WHAT_IF,
    )
    seat: Option[int | None, Sequence[int]] = Option(
        _seats,
        "Who holds --hand. Repeat both for more seats.  [default: 1]",
        (),
        Form.REPEATED,
        "N",
        topic=Topic.WHAT_IF,
    )
    history: Option[str | Sequence[str], str | None] = Option(
        _moves,
        'Start every game with these moves, as in "pass knock".',
        metavar="MOVES",
        topic=Topic.WHAT_IF,
    )
    hands: Option[bool, bool] = switch_option(
        "Print the hands of a single deal, and add them to --out.", Topic.OUTPUT
    )
    effort: Option[int | None, int | None] = Option(
        up_to(LARGEST_EFFORT),
        f"How often the expert guesses the other hands before a move.  [default: {DEFAULT_EFFORT}]",
        metavar="N",
        topic=Topic.PLAYERS,
    )
    tariff: Option[File | Mapping[str, int] | None, Path | Mapping[str, int] | None] = Option(
        _prices,
        "Your own prices for the games, as a TOML file.",
        form=Form.INPUT_FILE,
        topic=Topic.RULES,
    )
    rows: Option[bool, bool] = Option(
        switch, "Whether the result has the rows.", default=True, form=Form.NONE
    )


@dataclass(kw_only=True)
class SimulateOptions(SoloOptions):
    players: Option[Named | Sequence[Named] | None, Named | Sequence[Named] | None] = Option(
        lambda players: players,
        "The players of seats 1 to 4, or one for all; listed below."
        f"  [default: {DEFAULT_PLAYER}, or {ADAPTING_PLAYER} if a price varies]",
        metavar="A,B,C,D",
        topic=Topic.PLAYERS,
        names=PLAYER_NAMES,
    )
    vary: Option[GivenVariation, Variation | None] = vary_option(
        "Play the same deals under each value of one rule or price, as in solo=2,4,8."
        f" The prices are {', '.join(DEFAULT_TARIFF)}.",
        VARIANTS,
        Prices(DEFAULT_TARIFF, PRICES[-1]),
    )


@dataclass(kw_only=True)
class CompareOptions(SoloOptions, Entries):
    field: Option[Named, Named] = Option(
        lambda player: player,
        "The player in the other three seats.",
        default=DEFAULT_PLAYER,
        metavar="NAME",
        topic=Topic.PLAYERS,
        names=PLAYER_NAMES,
    )
