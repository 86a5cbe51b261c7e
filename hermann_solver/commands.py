"""The `hermann` command. Whatever needs numba or pandas is imported late, to keep help quick."""

from collections.abc import Sequence
from pathlib import Path

import click

from dealkit import __version__
from dealkit.app import Program, echo_json
from dealkit.errors import InputError, located
from dealkit.options import FILE, BatchOptions, Count, batch_options, json_option, rule_option
from dealkit.textfiles import read_text
from hermann_solver.plain import engine
from hermann_solver.plain.moves import parse_line
from hermann_solver.plain.position import PACK
from hermann_solver.plain.position_file import format_position
from hermann_solver.sources import (
    PositionFile,
    Source,
    common_rules,
    load_position,
    parse_source,
)

DEFAULT_DEALS = 50
LARGEST_BUDGET = 2_000_000_000  # positions are numbered in 32 bits
MOVES_FILE_MEGABYTES = 100


@click.group(cls=Program)
@click.version_option(__version__)
def hermann() -> None:
    """Hermann, a patience for two packs.

    A DEAL is a deal number or the path of a position file.

    \b
    Variants for --rule, the default first:
      deal=stuck|any-time  pile=cards|runs  kings=alternate|any
    """


@hermann.command()
@click.argument("deal")
@click.option("--hidden", is_flag=True, help="Write ?? for what a player cannot see.")
@rule_option
def show(deal: str, hidden: bool, variants: Sequence[str]) -> None:
    """Print a deal as a position file."""
    position = load_position(deal, variants, may_be_unseen=True)
    click.echo(format_position(position.as_seen() if hidden else position))


@hermann.command()
@click.argument("deals", metavar="[DEAL]...", nargs=-1)
@click.option(
    "--solver",
    type=click.Choice(["best-first", "dfs"], case_sensitive=False),
    default="best-first",
    show_default=True,
)
@click.option(
    "--budget",
    type=Count(1, LARGEST_BUDGET),
    default=1_000_000,
    help="The most positions to search in a deal.  [default: 1e6]",
)
@rule_option
@batch_options
def solve(
    options: BatchOptions, deals: Sequence[str], solver: str, budget: int, variants: Sequence[str]
) -> None:
    """Settle deals with every card known: those named, or else the first 50."""
    if deals and (options.count or options.first):
        raise InputError("name deals, or give --deals and --first, but not both")
    named = [parse_source(deal, variants) for deal in deals]
    options.protect(*(source.path for source in named if isinstance(source, PositionFile)))
    sources: Sequence[Source] = named or options.deal_numbers(DEFAULT_DEALS)
    rules = common_rules(named, variants)

    from dealkit.batch import run_batch
    from hermann_solver.batch import SolveJob

    job = SolveJob(rules, solver, budget, options.moves)
    run_batch(job.batch(sources, options.seed, listed=bool(named) or len(sources) == 1), options)


@hermann.command()
@click.argument("deal")
@click.argument("moves_file", type=FILE)
@rule_option
@json_option
def replay(deal: str, moves_file: Path, variants: Sequence[str], as_json: bool) -> None:
    """Check a line of play. An illegal move gives exit status 1."""
    start = load_position(deal, variants)
    text = read_text(moves_file, MOVES_FILE_MEGABYTES)
    with located(moves_file):
        line = parse_line(text)
        end = engine.replay(start, line)
    if as_json:
        result = {"piled": len(end.pile), "won": end.is_won, "length": len(line)}
        echo_json(result, {"rules": start.rules._asdict()})
    elif end.is_won:
        click.echo(f"Won in {len(line):,} moves: all {len(PACK)} cards are on the pile.")
    else:
        click.echo(f"Legal, but not won: {len(end.pile)} cards piled in {len(line):,} moves.\n")
        click.echo(format_position(end))
