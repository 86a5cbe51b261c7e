"""The `solo` command. Whatever needs numba or pandas is imported late, to keep help quick."""

import click
from cloup import Section

from dealkit import __version__
from dealkit.cli.program import Program
from solo_sim.commands.batches import compare, report, simulate
from solo_sim.commands.books import book
from solo_sim.commands.club import chart, sheet
from solo_sim.commands.games import replay, score, show, solve
from solo_sim.commands.playing import advise, play


@click.group(
    cls=Program,
    sections=[
        Section("One game", [play, advise, show, solve, replay]),
        Section("Many deals", [simulate, compare, report]),
        Section("For a club", [score, sheet, chart, book]),
    ],
    examples=["solo play", 'solo advise "QS 7H AH AC JD TS" --seat 1', "solo simulate --help"],
    is_installed=True,
)
@click.version_option(__version__)
def solo() -> None:
    """Play, solve and study Solo, a trick game for four.

    Deals are numbered from 1, and a number always gives the same cards.
    """
