"""The options and arguments that several commands have."""

from collections.abc import Sequence

import click

from dealkit.errors import InputError
from dealkit.options import BatchOptions, Count
from hermann_solver.plain.position import Rules
from hermann_solver.players.names import DEFAULT_EFFORT
from hermann_solver.sources import PositionFile, Source, common_rules, parse_source

DEFAULT_DEALS = 200
LARGEST_BUDGET = 2_000_000_000  # positions are numbered in 32 bits

budget_option = click.option(
    "--budget",
    type=Count(1, LARGEST_BUDGET),
    default=1_000_000,
    help="The most positions to search in a deal.  [default: 1e6]",
)
shorten_option = click.option(
    "--shorten", is_flag=True, help="Spend about a second on making each solution shorter."
)
effort_option = click.option(
    "--effort",
    type=Count(1, 1_000_000),
    default=DEFAULT_EFFORT,
    help=f"The samples that the expert tries in a round.  [default: {DEFAULT_EFFORT}]",
)


def deals_and_rules(
    options: BatchOptions, deals: Sequence[str], variants: Sequence[str]
) -> tuple[Sequence[Source], Rules]:
    if deals and (options.count or options.first):
        raise InputError("name deals, or give --deals and --first, but not both")
    named = [parse_source(deal, variants) for deal in deals]
    options.protect(*(source.path for source in named if isinstance(source, PositionFile)))
    return named or options.deal_numbers(DEFAULT_DEALS), common_rules(named, variants)
