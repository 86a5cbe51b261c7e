"""Settling deals with every card known."""

import sys
from collections.abc import Sequence

import click

from dealkit.cli.options import BatchOptions, batch_options, rule_option
from dealkit.stats.formatting import format_table
from hermann_solver.commands.shared import (
    budget_option,
    shorten_option,
)
from hermann_solver.evaluation.weights import WEIGHTS_TEXT
from hermann_solver.jobs.deals import deals_and_rules
from hermann_solver.plain.starts import files_of, parse_starts
from hermann_solver.solving.names import SOLVERS, parse_solver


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
    budget: int,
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
    from hermann_solver.jobs.solve import SolveJob
    from hermann_solver.jobs.solver_entry import SolverEntry
    from hermann_solver.solving.solve import Method, Verdict

    def announce(verdict: Verdict) -> None:
        message = f"Won, in {verdict.positions:,} positions. Shortening the solution."
        tqdm.write(message, file=stream)
        stream.flush()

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
