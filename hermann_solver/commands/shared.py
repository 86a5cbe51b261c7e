"""The options and arguments that several commands have."""

from collections.abc import Sequence

import click

from dealkit.cli.options import BatchOptions, Count
from dealkit.errors import InputError
from hermann_solver.plain.position import VARIANTS, Rules
from hermann_solver.plain.starts import (
    DEFAULT_DEALS,
    PositionFile,
    Start,
    common_rules,
    parse_starts,
)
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


def deals_and_rules(
    options: BatchOptions, deals: Sequence[str], variants: Sequence[str]
) -> tuple[Sequence[Start], Rules]:
    if deals and options.chooses_deals:
        raise InputError("name deals, or choose them with options such as --deals, but not both")
    if not deals:
        listed, variants = options.listed(variants, VARIANTS)
        return listed or options.consecutive(DEFAULT_DEALS), Rules.parse(variants)
    named = parse_starts(deals, variants)
    if isinstance(named, range):
        return named, Rules.parse(variants)
    options.protect(*(start.path for start in named if isinstance(start, PositionFile)))
    return named, common_rules(named, variants)
