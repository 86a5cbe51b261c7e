"""The `hermann` command. Whatever needs numba or pandas is imported late, to keep help quick."""

import click

from dealkit import __version__
from dealkit.cli.program import Program
from hermann_solver.commands.comparing import compare, report
from hermann_solver.commands.playing import hint, play, simulate
from hermann_solver.commands.positions import replay, show
from hermann_solver.commands.solving import bench, solve, weights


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
