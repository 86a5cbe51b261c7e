"""The commands that play many deals, and the page that shows their results."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from dealkit.cli.options import BatchOptions, batch_options, rule_option
from dealkit.cli.report import report_command
from solo_sim.commands.shared import effort_option, tariff_option, what_if_options
from solo_sim.plain.game import VARIANTS, Rules
from solo_sim.plain.premise import Premise
from solo_sim.plain.settlement import read_tariff
from solo_sim.players.names import EVERY_FORM, default_deals, parse_player, parse_players
from solo_sim.training.club_books import adapted_book


@click.command()
@click.option(
    "--players",
    default="steady",
    show_default=True,
    metavar="A,B,C,D",
    help=f"For seats 1 to 4, or one for all: {EVERY_FORM}.",
)
@what_if_options
@effort_option
@tariff_option
@rule_option
@batch_options
def simulate(
    options: BatchOptions,
    players: str,
    premise: Premise,
    hands: bool,
    effort: int,
    tariff_file: Path | None,
    variants: Sequence[str],
) -> None:
    """Play deals, and tabulate games and payouts.

    By default it plays a million deals, or 2,000 with an expert or a player in Python.
    """
    listed, variants = options.listed(variants, VARIANTS, premise.question)
    rules, tariff = Rules.parse(variants), read_tariff(tariff_file)
    seated = parse_players(players, rules, tariff, partial(adapted_book, jobs=options.jobs))
    deals = listed or options.consecutive(default_deals(seated))

    from dealkit.cli.batch import run_and_print
    from solo_sim.jobs.simulate import SimulateJob
    from solo_sim.players.seating import House

    house, is_single = House(rules, tariff, effort, options.seed, premise), len(deals) == 1
    hands |= is_single and bool(premise.settings)  # its number alone does not give its cards
    job = SimulateJob(seated, house, options.out is not None or is_single, options.moves, hands)
    run_and_print(job, deals, options, [tariff_file], listed=is_single)


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option(
    "--field", default="steady", show_default=True, metavar="NAME", help="The other three seats."
)
@what_if_options
@effort_option
@tariff_option
@rule_option
@batch_options
def compare(
    options: BatchOptions,
    names: Sequence[str],
    field: str,
    premise: Premise,
    hands: bool,
    effort: int,
    tariff_file: Path | None,
    variants: Sequence[str],
) -> None:
    """Put each player in every seat of the same deals, and compare their pay.

    A NAME is what `simulate --players` takes. By default it plays a million deals, or 2,000 with an
    expert or a player in Python.
    """
    listed, variants = options.listed(variants, VARIANTS, premise.question)
    rules, tariff = Rules.parse(variants), read_tariff(tariff_file)
    adapt = partial(adapted_book, jobs=options.jobs)
    players = [parse_player(name, rules, tariff, adapt) for name in (*names, field)]
    deals = listed or options.consecutive(default_deals(players))

    from dealkit.cli.batch import run_and_print
    from solo_sim.jobs.compare import CompareJob
    from solo_sim.players.seating import House

    house = House(rules, tariff, effort, options.seed, premise)
    columns = options.out is not None, options.moves, hands
    job = CompareJob(players[:-1], players[-1], house, *columns)
    run_and_print(job, deals, options, [tariff_file])


@report_command
def report(files: Sequence[Path]) -> str:
    """Make a page of charts from stores, or from the --out of simulate and compare."""
    from solo_sim.pages import report
    from solo_sim.summaries import saved_runs

    return report.report(saved_runs.read_runs(files))
