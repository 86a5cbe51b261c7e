"""The `hermann` command. Whatever needs numba or pandas is imported late, to keep help quick."""

import click
from cloup import Section

from dealkit import __version__
from dealkit.cli.program import Program
from hermann_solver.commands.batches import bench, compare, report, simulate, solve, weights
from hermann_solver.commands.games import hint, play, replay, show


@click.group(
    cls=Program,
    sections=[
        Section("One game", [play, hint, show, replay]),
        Section("Many deals", [solve, simulate, compare, report]),
        Section("Work on a solver", [weights, bench]),
    ],
    examples=["hermann play", "hermann solve 7 --moves", "hermann solve --help"],
    is_installed=True,
)
@click.version_option(__version__)
def hermann() -> None:
    """Play, solve and study Hermann, a patience for two packs.

    Deals are numbered from 1, and a number always gives the same cards.
    """
