"""The `solo` command. Whatever needs numba or pandas is imported late, to keep help quick."""

from collections.abc import Sequence
from pathlib import Path

import click

from dealkit import __version__
from dealkit.app import Program, echo_json
from dealkit.cards import parse_suit
from dealkit.deals import looks_like_number, parse_deal_number
from dealkit.errors import InputError, located
from dealkit.options import FILE, BatchOptions, Count, batch_options, json_option, rule_option
from dealkit.textfiles import read_text
from solo_sim.plain import game as plain
from solo_sim.plain.cards import SEATS, parse_hands
from solo_sim.plain.moves import parse_line
from solo_sim.plain.settlement import ENDINGS, GAMES, Outcome, read_tariff, settle
from solo_sim.players.styles import PLAYERS, parse_players
from solo_sim.receipt import describe_play, format_receipt, game_row

DEFAULT_DEALS = 1_000_000
SEAT = Count(SEATS[0], SEATS[-1])

tariff_option = click.option(
    "--tariff", "tariff_file", type=FILE, help="A TOML file that overrides the tariff."
)


@click.group(cls=Program)
@click.version_option(__version__)
def solo() -> None:
    """Solo, a trick game for four from the Münsterland.

    A DEAL is a deal number, or four hands in quotes with / between them.

    The variant for --rule is bidding=first (the default) or bidding=overcall.
    """


@solo.command()
@click.argument("deal")
def show(deal: str) -> None:
    """Print the hands of seats 1 to 4."""
    click.echo(" / ".join(" ".join(map(str, hand)) for hand in parse_hands(deal).values()))


@solo.command()
@click.option(
    "--players",
    default="steady",
    show_default=True,
    metavar="A,B,C,D",
    help=f"For seats 1 to 4, or one for all: {', '.join(PLAYERS)}.",
)
@tariff_option
@rule_option
@batch_options
def simulate(
    options: BatchOptions, players: str, tariff_file: Path | None, variants: Sequence[str]
) -> None:
    """Play deals, a million by default, and tabulate games and payouts."""
    options.protect(tariff_file)
    deals = options.deal_numbers(DEFAULT_DEALS)
    rules, tariff = plain.Rules.parse(variants), read_tariff(tariff_file)
    names = parse_players(players)

    from dealkit.batch import run_batch
    from solo_sim.batch import SimulateJob

    with_rows = options.out is not None or len(deals) == 1
    job = SimulateJob(rules, tariff, names, options.seed, with_rows, options.moves)
    run_batch(job.batch(deals), options)


@solo.command()
@click.argument("deal")
@click.argument("moves_file", type=FILE)
@tariff_option
@rule_option
@json_option
def replay(
    deal: str, moves_file: Path, tariff_file: Path | None, variants: Sequence[str], as_json: bool
) -> None:
    """Check a game and itemise its payments. An illegal move gives exit status 1."""
    hands, rules, tariff = parse_hands(deal), plain.Rules.parse(variants), read_tariff(tariff_file)
    text = read_text(moves_file)
    with located(moves_file):
        game = plain.replay(hands, rules, parse_line(text))
        if game.legal_moves():
            raise InputError(f"the moves end before the game does: seat {game.to_move} is to move")
    if as_json:
        row = {"deal": parse_deal_number(deal) if looks_like_number(deal) else deal}
        echo_json(row | game_row(game, tariff), {"rules": rules._asdict(), "tariff": tariff})
    else:
        click.echo(describe_play(game))
        click.echo(format_receipt(game.outcome(), tariff))


@solo.command()
@click.option("--game", type=click.Choice(GAMES, case_sensitive=False), required=True)
@click.option("--trumps", metavar="SUIT", help="C, D, H or S. A Question is always in hearts.")
@click.option("--declarer", type=SEAT, required=True, help="The seat that bid or called.")
@click.option("--partner", type=SEAT, help="The seat that held the called card.")
@click.option("--won", is_flag=True, help="The declarers won.")
@click.option("--lost", is_flag=True, help="The declarers lost.")
@click.option("--ending", type=click.Choice(ENDINGS, case_sensitive=False), default="plain")
@click.option("--matadors", is_flag=True, help="The declarers were dealt all three.")
@tariff_option
@json_option
def score(
    game: str,
    trumps: str | None,
    declarer: int,
    partner: int | None,
    won: bool,
    lost: bool,
    ending: str,
    matadors: bool,
    tariff_file: Path | None,
    as_json: bool,
) -> None:
    """Itemise the payments of a game played at a real table."""
    if won == lost:
        raise InputError("give either --won or --lost, as it went for the declarers")
    if trumps is None and game != "question":
        raise InputError(f"a {game.title()} needs --trumps")
    outcome = Outcome(game, parse_suit(trumps or "H"), declarer, partner, won, ending, matadors)
    outcome.check()
    tariff = read_tariff(tariff_file)
    if as_json:
        settlement = settle(outcome, tariff)
        items = {"items": settlement.items, "factor": settlement.factor, "value": settlement.value}
        echo_json({"pay": settlement.pay, **items}, {"tariff": tariff})
    else:
        click.echo(format_receipt(outcome, tariff))
