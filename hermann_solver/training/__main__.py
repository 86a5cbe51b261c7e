"""Tune Hermann's solver and train its players, on deals above 10^12."""

import click

from dealkit.cli.options import Count, jobs_option
from dealkit.cli.program import Program
from dealkit.cli.training import Stages, training_command
from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.system.notes import progress_bar

FIRST_DEAL = 3 * FIRST_TUNING_DEAL


@click.command()
@click.option("--games", type=Count(1, 10**10), default=200_000, show_default=True)
@jobs_option
def solver(games: int, jobs: int) -> None:
    """Tune the numbers of the narrow search, from the shipped ones on, and print a guide.toml."""
    from hermann_solver.solving.guide import format_guide
    from hermann_solver.training.tuning import GUIDE, generations

    with progress_bar(games) as progress:
        for used, guide in generations(GUIDE, range(FIRST_DEAL, FIRST_DEAL + games), jobs):  # noqa: B007
            progress.update(used)
    click.echo(format_guide(guide), nl=False)


@training_command(games=450_000, units=32)
def player() -> Stages:
    """Train the players' networks, to use as planner:NAME.npz or expert:NAME.npz."""
    from hermann_solver.training.player import PlayerRecipe

    return [PlayerRecipe()]


main = Program(commands=[solver, player], help=__doc__)

if __name__ == "__main__":
    main()
