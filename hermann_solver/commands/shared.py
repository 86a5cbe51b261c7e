"""The options and arguments that several commands have."""

import click

from dealkit.cli.options import Count
from hermann_solver.players.names import DEFAULT_EFFORT, LARGEST_EFFORT
from hermann_solver.solving.names import DEFAULT_BUDGET, LARGEST_BUDGET

budget_option = click.option(
    "--budget",
    type=Count(1, LARGEST_BUDGET),
    default=DEFAULT_BUDGET,
    help="The most positions to search in a deal.  [default: 1e6]",
)
shorten_option = click.option(
    "--shorten", is_flag=True, help="Spend about a second on making each solution shorter."
)
effort_option = click.option(
    "--effort",
    type=Count(1, LARGEST_EFFORT),
    default=DEFAULT_EFFORT,
    help=f"The samples that the expert tries in a round.  [default: {DEFAULT_EFFORT}]",
)
