"""The options that several commands have."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click

from dealkit.cli.options import FILE, Count
from solo_sim.plain.cards import SEATS
from solo_sim.plain.premise import parse_premise
from solo_sim.players.names import DEFAULT_EFFORT, LARGEST_EFFORT

SEAT = Count(SEATS[0], SEATS[-1])
EFFORT = Count(1, LARGEST_EFFORT)

tariff_option = click.option(
    "--tariff", "tariff_file", type=FILE, help="A TOML file that overrides the tariff."
)
effort_option = click.option(
    "--effort",
    type=EFFORT,
    default=DEFAULT_EFFORT,
    help=f"The deals that the expert samples for a move.  [default: {DEFAULT_EFFORT}]",
)


def what_if_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the arguments `premise` and `hands`."""

    @click.option(
        "--hand", multiple=True, help='Cards for --seat in every deal: "QC QS ?? ?? ?? ??".'
    )
    @click.option(
        "--seat",
        type=SEAT,
        multiple=True,
        help="Who holds --hand. Repeat both for more seats.  [default: 1]",
    )
    @click.option("--history", default="", metavar="MOVES", help="Start every game with these.")
    @click.option("--hands", is_flag=True, help="Add the hands: to --out, and for a single deal.")
    @wraps(command)
    def gather(
        *given: Any, hand: Sequence[str], seat: Sequence[int], history: str, **named: Any
    ) -> None:
        command(*given, premise=parse_premise(hand, seat, history), **named)

    return gather
