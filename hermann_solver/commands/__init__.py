"""The `hermann` command. Whatever needs numba or pandas is imported late, to keep help quick."""

import click

from dealkit import __version__
from dealkit.cli.program import Program
from hermann_solver.commands.batches import bench, compare, report, simulate, solve, weights
from hermann_solver.commands.games import hint, play, replay, show


@click.group(
    cls=Program,
    commands=[show, replay, solve, weights, bench, simulate, hint, play, compare, report],
)
@click.version_option(__version__)
def hermann() -> None:
    """Hermann, a patience for two packs.

    A DEAL is a deal number or the path of a position file.

    \b
    Variants for --rule, the default first:
      deal=stuck|any-time  pile=cards|runs  kings=alternate|any
    """
