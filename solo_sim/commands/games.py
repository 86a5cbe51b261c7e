"""The commands for a single deal or game."""

from collections.abc import Sequence
from pathlib import Path

import click

from dealkit.cards import SUIT_NAMES, parse_suit, words
from dealkit.cli.options import FILE, json_option, rule_option
from dealkit.cli.program import echo_json
from dealkit.deals import looks_like_number, parse_count, parse_deal_number
from dealkit.errors import InputError, located
from dealkit.files.printouts import MovesFile, split_printout
from dealkit.files.text import read_text
from dealkit.stats.formatting import format_table
from solo_sim.commands.shared import SEAT, tariff_option
from solo_sim.plain import game as plain
from solo_sim.plain.cards import SEATS, parse_hands
from solo_sim.plain.moves import parse_game, parse_line, parse_move
from solo_sim.plain.receipt import describe_play, format_receipt, game_row
from solo_sim.plain.settlement import (
    ENDINGS,
    GAMES,
    Outcome,
    parse_tariff,
    read_tariff,
    settle,
)


@click.command()
@click.argument("deal")
def show(deal: str) -> None:
    """Print the hands of seats 1 to 4."""
    click.echo(" / ".join(" ".join(map(str, hand)) for hand in parse_hands(deal).values()))


@click.command()
@click.argument("deals", metavar="[DEAL]", nargs=-1)
@click.argument("moves_file", type=FILE)
@tariff_option
@rule_option
@json_option
def replay(
    deals: Sequence[str],
    moves_file: Path,
    tariff_file: Path | None,
    variants: Sequence[str],
    as_json: bool,
) -> None:
    """Check a game and itemise its payments. An illegal move gives exit status 1.

    MOVES_FILE may be what `simulate --moves` printed or `play` saved, whose rules and tariff then
    hold. A game saved by `play` needs no DEAL.
    """
    if not deals and looks_like_number(str(moves_file)) and not moves_file.exists():
        raise InputError("give a MOVES_FILE after the DEAL")
    rules, tariff = plain.Rules.parse(variants), read_tariff(tariff_file)
    text = read_text(moves_file)
    with located(moves_file):
        written = split_printout(text, parse_move)
    deal = _deal_of(deals, written)
    hands = parse_hands(deal)
    with located(moves_file):
        rules = plain.Rules.parse([*variants, *written.assignments("rules")])
        tariff = tariff if tariff_file else parse_tariff(written.settings.get("tariff", ""))
        game = plain.replay(hands, rules, parse_line(written.moves))
        if game.legal_moves():
            raise InputError(f"the moves end before the game does: seat {game.to_move} is to move")
    if as_json:
        row = {"deal": parse_deal_number(deal) if looks_like_number(deal) else deal}
        echo_json(row | game_row(game, tariff), {"rules": rules._asdict(), "tariff": tariff})
    else:
        click.echo(describe_play(game))
        click.echo(format_receipt(game.outcome(), tariff))


def _deal_of(given: Sequence[str], written: MovesFile) -> str:
    deals = given or written.assignments("deal")
    if len(deals) != 1:
        raise InputError("give one DEAL before the file: a number, or four hands in quotes")
    return deals[0]


@click.command()
@click.option("--game", required=True, metavar="GAME", help=f"One of {', '.join(GAMES)}.")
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
    with located("--game"):
        game = parse_game(game)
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


@click.command()
@click.argument("deal")
@click.option("--trumps", required=True, metavar="SUIT", help="C, D, H or S.")
@click.option("--side", required=True, metavar="SEATS", help="One seat, or two partners as in 1,3.")
@json_option
def solve(deal: str, trumps: str, side: str, as_json: bool) -> None:
    """Find a side's tricks with all cards open: at best play, and after each lead of seat 1."""
    suit = parse_suit(trumps)
    hands, seats = parse_hands(deal, suit), _parse_side(side)

    from solo_sim.solving.analysis import analyse

    tricks, leads, line = analyse(hands, suit, seats)
    if as_json:
        result = {"tricks": tricks, "leads": {str(card): leads[card] for card in leads}}
        result["line"] = [str(card) for trick in line for card in trick.cards]
        echo_json(result, {"trumps": suit, "side": seats})
        return
    who = f"Seat {seats[0]} takes" if len(seats) == 1 else "Seats {} and {} take".format(*seats)
    rows = (
        (number, next(iter(trick.cards.values())), " ".join(map(str, trick.cards)), trick.winner)
        for number, trick in enumerate(line, 1)
    )
    click.echo(f"{who} {tricks} of 6 tricks in {SUIT_NAMES[suit]}, with all cards open.\n")
    click.echo(format_table(["Lead", "Tricks"], leads.items()) + "\n\nA best line")
    click.echo(format_table(["Trick", "Led by", "Cards", "Taken by"], rows))


def _parse_side(text: str) -> list[int]:
    with located("--side"):
        seats = [parse_count(word, SEATS[0], SEATS[-1]) for word in words(text)]
        if not 1 <= len(set(seats)) == len(seats) <= 2:
            raise InputError("give one seat, or two different ones as in 1,3")
    return sorted(seats)
