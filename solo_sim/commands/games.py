"""The commands for a single deal or game."""

from collections.abc import Sequence
from pathlib import Path

import click

from dealkit.batch.declarations import Topic
from dealkit.cards import SUIT_NAMES, Card, parse_suit, words
from dealkit.cli.completion import any_file
from dealkit.cli.help import command
from dealkit.cli.options import FILE, flag, json_option
from dealkit.cli.program import echo_json
from dealkit.deals import looks_like_number, parse_count, parse_deal_number
from dealkit.errors import InputError, located
from dealkit.files.printouts import MovesFile, split_printout
from dealkit.files.text import read_text
from dealkit.prose import counted
from dealkit.stats.formatting import format_table
from solo_sim.commands.shared import SEAT, rule_option, tariff_option
from solo_sim.plain import game as plain
from solo_sim.plain.cards import SEATS, Hands, format_hands, parse_hands
from solo_sim.plain.moves import parse_game, parse_line, parse_move, trumps_after
from solo_sim.plain.record import cards_played, describe_play, format_receipt, game_row
from solo_sim.plain.settlement import (
    ENDINGS,
    GAMES,
    Outcome,
    parse_tariff,
    read_tariff,
    settle,
)


@command("solo show 7")
@click.argument("deal")
def show(deal: str) -> None:
    """Print a deal's four hands.

    DEAL is a deal number, or four hands in quotes with / between them.
    """
    click.echo(format_hands(parse_hands(deal)))


@command("solo replay game.txt", "solo replay 7 moves.txt --tariff club.toml")
@click.argument("deals", metavar="[DEAL]", nargs=-1, shell_complete=any_file)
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
    """Check a game's moves, and work out who pays what.

    DEAL is a deal number, or four hands in quotes with / between them. MOVES_FILE has the moves.
    What `simulate --moves` printed or `play` saved needs no DEAL, and its rules and prices hold.
    An illegal move gives exit status 1.
    """
    if not deals and looks_like_number(str(moves_file)) and not moves_file.exists():
        raise InputError("give a MOVES_FILE after the DEAL")
    rules = plain.Rules.parse(variants)
    tariff = read_tariff(tariff_file)
    text = read_text(moves_file)
    with located(moves_file):
        written = split_printout(text, parse_move)
    deal = _deal_of(deals, written)
    hands = parse_hands(written.settings.get("hands", deal))
    with located(moves_file):
        written.check_deal(deal)
        if not looks_like_number(deal) and _as_sets(parse_hands(deal)) != _as_sets(hands):
            raise InputError("it is of other hands than those given")
        rules = plain.Rules.parse([*variants, *written.assignments("rules")])
        if not tariff_file:
            tariff = parse_tariff(written.settings.get("tariff", ""))
        game = plain.replay(hands, rules, parse_line(written.moves))
        if game.legal_moves():
            raise InputError(f"the moves end before the game does: seat {game.to_move} is to move")
    if as_json:
        row = {"deal": parse_deal_number(deal) if looks_like_number(deal) else deal}
        echo_json(row | game_row(game, tariff), {"rules": rules._asdict(), "tariff": tariff})
    else:
        click.echo(describe_play(game))
        click.echo(format_receipt(game.outcome(), tariff))


def _as_sets(hands: Hands) -> list[set[Card]]:
    return list(map(set, hands.values()))


def _deal_of(given: Sequence[str], written: MovesFile) -> str:
    if len(given) == 1:
        return given[0]
    in_the_file = written.deal or written.settings.get("hands")
    if given or not in_the_file:
        raise InputError("give one DEAL before the file: a number, or four hands in quotes")
    return in_the_file


@command(
    "solo score --game solo --trumps H --declarer 2 --won",
    "solo score --game question --declarer 1 --partner 3 --lost",
)
@flag("--game", required=True, metavar="GAME", topic=Topic.GAME, help=f"One of {', '.join(GAMES)}.")
@flag(
    "--trumps",
    metavar="SUIT",
    topic=Topic.GAME,
    help="C, D, H or S. A Question is always in hearts.",
)
@flag(
    "--declarer",
    type=SEAT,
    required=True,
    topic=Topic.GAME,
    help="The seat that bid or called: 1 to 4.",
)
@flag("--partner", type=SEAT, topic=Topic.GAME, help="The seat that held the called card.")
@flag("--won", is_flag=True, topic=Topic.GAME, help="The declarer's side won.")
@flag("--lost", is_flag=True, topic=Topic.GAME, help="The declarer's side lost.")
@flag(
    "--ending",
    type=click.Choice(ENDINGS, case_sensitive=False),
    default="plain",
    show_default=True,
    metavar="ENDING",
    topic=Topic.GAME,
    help="first if a side took the first four tricks and stopped, tou if it played on for all six.",
)
@flag(
    "--matadors",
    is_flag=True,
    topic=Topic.GAME,
    help="The declarer's side was dealt the three best trumps.",
)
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
    """Work out who pays what for one game with real cards."""
    with located("--game"):
        game = parse_game(game)
    if won == lost:
        raise InputError("give either --won or --lost, as it went for the declarers")
    if trumps is None and game != "question":
        raise InputError(f"a {game.title()} needs --trumps")
    outcome = Outcome(
        game=game,
        trumps=parse_suit(trumps or "H"),
        declarer=declarer,
        partner=partner,
        won=won,
        ending=ending,
        matadors=matadors,
    )
    outcome.check()
    tariff = read_tariff(tariff_file)
    if as_json:
        settlement = settle(outcome, tariff)
        items = {"items": settlement.items, "factor": settlement.factor, "value": settlement.value}
        echo_json({"pay": settlement.pay, **items}, {"tariff": tariff})
    else:
        click.echo(format_receipt(outcome, tariff))


@command("solo solve 1 --trumps D --side 3,4", 'solo solve 1 --history "pass solo:S KH 7H"')
@click.argument("deal")
@click.option("--history", default="", metavar="MOVES", help="Start after these moves.")
@click.option("--trumps", metavar="SUIT", help="C, D, H or S.  [default: those of --history]")
@click.option(
    "--side", metavar="SEATS", help="One seat, or two as in 1,3.  [default: the declarer's side]"
)
@rule_option
@json_option
def solve(
    deal: str,
    history: str,
    trumps: str | None,
    side: str | None,
    variants: Sequence[str],
    as_json: bool,
) -> None:
    """Find how many tricks a side takes, with all cards open.

    DEAL is a deal number, or four hands in quotes with / between them.
    Give --trumps and --side, or a --history that goes at least as far as the trumps.
    """
    hands, suit, seats, played = _position(deal, history, trumps, side, variants)

    from solo_sim.solving.analysis import analyse

    tricks, leads, line = analyse(hands, suit, seats, played)
    if as_json:
        cards = [str(card) for trick in line for card in trick.cards]
        result = {
            "tricks": tricks,
            "leads": {str(card): after for card, after in leads.items()},
            "line": cards[len(played) :],
        }
        settings: dict[str, object] = {"trumps": suit, "side": seats}
        if history:
            settings["history"] = history
        echo_json(result, settings)
        return

    who = f"Seat {seats[0]} takes" if len(seats) == 1 else f"Seats {seats[0]} and {seats[1]} take"
    click.echo(f"{who} {tricks} of 6 tricks in {SUIT_NAMES[suit]}, with all cards open.\n")
    if leads:
        headings = ["Next card" if played else "First card", "The side's tricks"]
        click.echo(format_table(headings, leads.items()) + "\n")
    title = "A best line"
    if played:
        title += f", of which the history has {counted(len(played), 'card')}"
    click.echo(title)
    rows = []
    for number, trick in enumerate(line, 1):
        leader = next(iter(trick.cards.values()))
        rows.append((number, leader, " ".join(map(str, trick.cards)), trick.winner))
    click.echo(format_table(["Trick", "Led by", "Cards", "Taken by"], rows))


def _position(
    deal: str, history: str, trumps: str | None, side: str | None, variants: Sequence[str]
) -> tuple[Hands, str, list[int], list[Card]]:
    """The hands as dealt, the trumps, the side and the cards played."""
    suit = parse_suit(trumps) if trumps else None
    rules = plain.Rules.parse(variants)
    with located("--history"):
        moves = parse_line(history)
    hands = parse_hands(deal, suit or trumps_after(moves))
    if not moves:
        if not suit or side is None:
            raise InputError("give --trumps and --side, or a --history that names the trumps")
        return hands, suit, _parse_side(side), []
    try:
        game = plain.replay(hands, rules, moves)
    except InputError as error:  # outside a replay, an illegal move is bad input like any other
        raise InputError(f"--history: {error}") from None
    if not game.trumps:
        turn = f"seat {game.to_move} is to {plain.DUTIES[game.phase]}"
        raise InputError(f"--history ends before trumps are known: {turn}")
    if suit and suit != game.trumps:
        raise InputError(f"--trumps {suit} contradicts --history, whose trumps are {game.trumps}")
    seats = sorted(game.declarers) if side is None else _parse_side(side)
    return hands, game.trumps, seats, cards_played(game)


def _parse_side(text: str) -> list[int]:
    with located("--side"):
        seats = [parse_count(word, SEATS[0], SEATS[-1]) for word in words(text)]
        if len(seats) not in (1, 2) or len(set(seats)) < len(seats):
            raise InputError("give one seat, or two different ones as in 1,3")
    return sorted(seats)
