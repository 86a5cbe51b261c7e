"""The options that several commands have."""

import click

from dealkit.cli.options import FILE, Count
from solo_sim.plain.cards import SEATS
from solo_sim.players.names import BUILT_IN, DEFAULT_EFFORT, LARGEST_EFFORT

SEAT = Count(SEATS[0], SEATS[-1])
EFFORT = Count(1, LARGEST_EFFORT)
PLAYERS_HELP = f"{', '.join(BUILT_IN)}, steady:FILE.toml, book:FILE, expert:FILE or FILE.py:Class"

tariff_option = click.option(
    "--tariff", "tariff_file", type=FILE, help="A TOML file that overrides the tariff."
)
effort_option = click.option(
    "--effort",
    type=EFFORT,
    default=DEFAULT_EFFORT,
    help=f"The deals that the expert samples for a move.  [default: {DEFAULT_EFFORT}]",
)
