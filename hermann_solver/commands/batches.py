"""The commands that run many deals, and the page that shows their results."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from dealkit.cli.options import BatchOptions, Count, batch_options, rule_option
from dealkit.cli.report import report_command
from dealkit.stats.formatting import format_table
from hermann_solver.evaluation.weights import WEIGHTS_TEXT
from hermann_solver.jobs.deals import deals_and_rules
from hermann_solver.plain.starts import files_of, parse_starts
from hermann_solver.players.defaults import DEFAULT_EFFORT
from hermann_solver.players.limits import LARGEST_EFFORT
from hermann_solver.solving.defaults import default_budget
from hermann_solver.solving.names import LARGEST_BUDGET, SOLVERS, parse_solver

budget_option = click.option(
    "--budget",
    type=Count(1, LARGEST_BUDGET),
    help="The most positions to search in a deal."
    "  [default: 1e10 for portfolio alone, or 1e7 under deal=any-time; else 1e6]",
)
shorten_option = click.option(
    "--shorten", is_flag=True, help="Spend about a second on making each solution shorter."
)
luck_option = click.option(
    "--remove-luck",
    is_flag=True,
    help="Also give the win rate less the luck of the cards: sharper, for a strong player.",
)
effort_option = click.option(
    "--effort",
    type=Count(1, LARGEST_EFFORT),
    default=DEFAULT_EFFORT,
    help=f"How much the expert tries: about 32 samples for every 4.  [default: {DEFAULT_EFFORT}]",
)


@click.command()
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
    budget: int | None,
    shorten: bool,
    variants: Sequence[str],
) -> None:
    """Settle deals with every card known: those named, or else the first 200."""
    starts, rules = deals_and_rules(options, parse_starts(deals, variants), variants)
    chosen = parse_solver(solver)
    is_single = len(starts) == 1
    stream = sys.stderr if options.as_json else sys.stdout

    from tqdm import tqdm

    from dealkit.cli.batch import run_and_print
    from hermann_solver.jobs.solve import SolveJob, SolverEntry
    from hermann_solver.solving.solve import Method, SearchResult

    def announce(verdict: SearchResult) -> None:
        message = f"Won, in {verdict.positions:,} positions. Shortening the solution."
        tqdm.write(message, file=stream)
        stream.flush()

    budget = budget or default_budget(chosen, rules)
    method = Method(chosen, budget, options.seed, shorten or (is_single and options.moves))
    entry = SolverEntry(rules, method, announce if is_single and not options.scheduler else None)
    job = SolveJob([entry], options.moves)
    run_and_print(job, starts, options, files_of(starts), listed=bool(deals) or is_single)


@click.command()
def weights() -> None:
    """Print the hand-made evaluation's weights, to edit and use as best-first:FILE.toml."""
    click.echo(WEIGHTS_TEXT, nl=False)


@click.command()
def bench() -> None:
    """Search a few fixed deals. The count of positions changes only if a search does."""
    from hermann_solver.solving.bench import run_bench

    rows = (
        (name, f"{positions:,}", f"{positions / seconds:,.0f}")
        for name, (positions, seconds) in run_bench().items()
    )
    click.echo(format_table(["Solver", "Positions", "A second"], rows))


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@budget_option
@shorten_option
@effort_option
@luck_option
@rule_option
@batch_options
def compare(
    options: BatchOptions,
    names: Sequence[str],
    budget: int | None,
    shorten: bool,
    effort: int,
    remove_luck: bool,
    variants: Sequence[str],
) -> None:
    """Run solvers, or players, on the same deals, and test their differences.

    A NAME is what `solve --solver` or `simulate --player` takes.
    """
    starts, rules = deals_and_rules(options, (), variants)

    from dealkit.cli.batch import run_and_print
    from hermann_solver.jobs.compare import compare_job

    job = compare_job(
        names, rules, budget, effort, shorten, options.seed, options.moves, remove_luck
    )
    run_and_print(job, starts, options, files_of(starts))


@report_command
def report(files: Sequence[Path]) -> str:
    """Make a page of charts from stores, or from the --out of solve, simulate and compare."""
    from hermann_solver.pages import report
    from hermann_solver.summaries import saved_runs

    return report.report(saved_runs.Runs(files))
