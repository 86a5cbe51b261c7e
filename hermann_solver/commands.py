"""The `hermann` command. Whatever needs numba or pandas is imported late, to keep help quick."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click
from tqdm import tqdm

from dealkit import __version__
from dealkit.app import Program, echo_json
from dealkit.errors import InputError, located
from dealkit.options import FILE, BatchOptions, Count, batch_options, json_option, rule_option
from dealkit.tables import format_table
from dealkit.textfiles import read_text
from hermann_solver.plain import engine
from hermann_solver.plain.moves import parse_line
from hermann_solver.plain.position import PACK, Rules
from hermann_solver.plain.position_file import format_position
from hermann_solver.search.weights import WEIGHTS_TEXT
from hermann_solver.solver_names import SOLVERS, parse_solver
from hermann_solver.sources import (
    PositionFile,
    Source,
    common_rules,
    load_position,
    parse_source,
)

DEFAULT_DEALS = 200
LARGEST_BUDGET = 2_000_000_000  # positions are numbered in 32 bits
MOVES_FILE_MEGABYTES = 100

budget_option = click.option(
    "--budget",
    type=Count(1, LARGEST_BUDGET),
    default=1_000_000,
    help="The most positions to search in a deal.  [default: 1e6]",
)
shorten_option = click.option(
    "--shorten", is_flag=True, help="Spend about a second on making each solution shorter."
)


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
    default=SOLVERS[0],
    show_default=True,
    metavar="NAME",
    help=f"One of {', '.join(SOLVERS)}, or best-first:FILE.toml with your own weights.",
)
@budget_option
@shorten_option
@rule_option
@batch_options
def solve(
    options: BatchOptions,
    deals: Sequence[str],
    solver: str,
    budget: int,
    shorten: bool,
    variants: Sequence[str],
) -> None:
    """Settle deals with every card known: those named, or else the first 200."""
    sources, rules = _deals_and_rules(options, deals, variants)
    chosen = parse_solver(solver)
    options.protect(chosen.weights_file)
    is_single = len(sources) == 1

    from dealkit.batch import run_batch
    from hermann_solver.batch import SolveJob
    from hermann_solver.solvers import Method, Verdict

    def announce(verdict: Verdict) -> None:
        message = f"Won, in {verdict.positions:,} positions. Shortening the solution."
        tqdm.write(message, file=sys.stderr if options.as_json else sys.stdout)
        sys.stdout.flush()

    method = Method(chosen, budget, options.seed, shorten or (is_single and options.moves))
    job = SolveJob(rules, method, options.moves, announce if is_single else None)
    run_batch(job.batch(sources, listed=bool(deals) or is_single), options)


@hermann.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@budget_option
@shorten_option
@rule_option
@batch_options
def compare(
    options: BatchOptions, names: Sequence[str], budget: int, shorten: bool, variants: Sequence[str]
) -> None:
    """Run solvers on the same deals, and test their differences.

    A NAME is what `solve --solver` takes.
    """
    sources, rules = _deals_and_rules(options, (), variants)
    solvers = [parse_solver(name) for name in names]
    options.protect(*(solver.weights_file for solver in solvers))

    from dealkit.batch import run_batch
    from hermann_solver.batch import SolveJob
    from hermann_solver.comparison.job import CompareJob
    from hermann_solver.solvers import Method

    methods = [Method(solver, budget, options.seed, shorten) for solver in solvers]
    entries = [SolveJob(rules, method, options.moves) for method in methods]
    run_batch(CompareJob(entries).batch(sources), options)


@hermann.command()
def weights() -> None:
    """Print the hand-made evaluation's weights, to edit and use as best-first:FILE.toml."""
    click.echo(WEIGHTS_TEXT, nl=False)


@hermann.command()
def bench() -> None:
    """Search a few fixed deals. The count of positions changes only if a search does."""
    from dealkit.batch import announce_compiling
    from hermann_solver.bench import run_bench

    announce_compiling()
    rows = (
        (name, f"{positions:,}", f"{positions / seconds:,.0f}")
        for name, (positions, seconds) in run_bench().items()
    )
    click.echo(format_table(["Solver", "Positions", "A second"], rows))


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


def _deals_and_rules(
    options: BatchOptions, deals: Sequence[str], variants: Sequence[str]
) -> tuple[Sequence[Source], Rules]:
    if deals and (options.count or options.first):
        raise InputError("name deals, or give --deals and --first, but not both")
    named = [parse_source(deal, variants) for deal in deals]
    options.protect(*(source.path for source in named if isinstance(source, PositionFile)))
    return named or options.deal_numbers(DEFAULT_DEALS), common_rules(named, variants)
