"""The `solo` command. Whatever needs numba or pandas is imported late, to keep help quick."""

import click

from dealkit import __version__
from dealkit.cli.program import Program
from solo_sim.commands.batches import compare, report, simulate
from solo_sim.commands.books import book
from solo_sim.commands.club import chart, sheet
from solo_sim.commands.games import replay, score, show, solve
from solo_sim.commands.playing import advise, play


@click.group(
    cls=Program,
    commands=[
        show,
        simulate,
        replay,
        score,
        solve,
        compare,
        advise,
        book,
        play,
        sheet,
        chart,
        report,
    ],
)
@click.version_option(__version__)
def solo() -> None:
    """Solo, a trick game for four from the Münsterland.

    A DEAL is a deal number, or four hands in quotes with / between them.

    The variant for --rule is bidding=first (the default) or bidding=overcall.
    """
