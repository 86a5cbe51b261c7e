"""The options of `simulate` and `compare`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dealkit.arguments import File, as_path, as_text, several, switch, whole
from dealkit.batch.declarations import Form, Option, Repeats
from dealkit.batch.options import BatchOptions, Entries, switch_option, up_to
from dealkit.bots.sources import Named
from solo_sim.plain.cards import SEATS
from solo_sim.players.defaults import DEFAULT_EFFORT, LARGEST_EFFORT
from solo_sim.players.descriptions import EVERY_FORM

DEFAULT_PLAYER = "steady"

Hands = Sequence[str] | Mapping[int, str]  # the second names their seats


def _hands(given: object) -> Hands:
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


@dataclass(kw_only=True)
class SoloOptions(BatchOptions):
    hand: Option[str | Mapping[int, str] | None, Hands] = Option(
        _hands, 'Cards for --seat in every deal: "QC QS ?? ?? ?? ??".', (), Form.REPEATED, "CARDS"
    )
    seat: Option[int | None, Sequence[int]] = Option(
        _seats,
        "Who holds --hand. Repeat both for more seats.  [default: 1]",
        (),
        Form.REPEATED,
        "N",
    )
    history: Option[str | Sequence[str], str | None] = Option(
        _moves, "Start every game with these.", metavar="MOVES"
    )
    hands: Option[bool, bool] = switch_option("Add the hands: to the rows, and for a single deal.")
    effort: Option[int | None, int | None] = Option(
        up_to(LARGEST_EFFORT),
        f"The deals that the expert samples for a move.  [default: {DEFAULT_EFFORT}]",
        metavar="N",
    )
    tariff: Option[File | Mapping[str, int] | None, Path | Mapping[str, int] | None] = Option(
        _prices, "A TOML file that overrides the tariff.", form=Form.INPUT_FILE
    )
    rows: Option[bool, bool] = Option(
        switch, "Whether the result has the rows.", default=True, form=Form.NONE
    )


@dataclass(kw_only=True)
class SimulateOptions(SoloOptions):
    players: Option[Named | Sequence[Named], Named | Sequence[Named]] = Option(
        lambda players: players,
        f"For seats 1 to 4, or one for all: {EVERY_FORM}.",
        default=DEFAULT_PLAYER,
        metavar="A,B,C,D",
    )


@dataclass(kw_only=True)
class CompareOptions(SoloOptions, Entries):
    field: Option[Named, Named] = Option(
        lambda player: player, "The other three seats.", default=DEFAULT_PLAYER, metavar="NAME"
    )
