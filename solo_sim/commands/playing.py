"""The commands for a person who is playing."""

import secrets
from collections.abc import Iterable, Sequence
from itertools import count, islice
from pathlib import Path

import click

from dealkit.cli.options import Count, json_option, rule_option, seed_option
from dealkit.cli.program import echo_json
from dealkit.deals import LAST_DEAL, RANDOM_DEALS
from dealkit.errors import InputError, located
from solo_sim.advice.hand import cards_played_by, describe_hand, parse_dealt_hand, trumps_after
from solo_sim.commands.shared import EFFORT, PLAYERS_HELP, SEAT, effort_option, tariff_option
from solo_sim.plain.game import Rules
from solo_sim.plain.moves import parse_line
from solo_sim.plain.settlement import read_tariff
from solo_sim.players.names import ADVICE_EFFORT, as_assumed, caveats, parse_players


@click.command()
@click.argument("hand", nargs=-1, required=True, metavar="HAND")
@click.option("--seat", type=SEAT, required=True, help="Yours. Seat 1 bids and leads first.")
@click.option("--history", default="", metavar="MOVES", help='The moves so far: "pass question …".')
@click.option("--caller", type=SEAT, help="In a Verscheih, the seat with the Queen of clubs.")
@click.option("--partner", type=SEAT, help="In a Verscheih or a Large, the seat that was called.")
@click.option("--swept", is_flag=True, help="One side has just taken the first four tricks.")
@click.option(
    "--players",
    default="book",
    show_default=True,
    metavar="A,B,C,D",
    help="Whom to assume in seats 1 to 4, or one for all. Your own seat's plays your later moves.",
)
@click.option(
    "--effort",
    type=EFFORT,
    default=ADVICE_EFFORT,
    help=f"The deals to sample.  [default: {ADVICE_EFFORT:,}]",
)
@seed_option
@tariff_option
@rule_option
@json_option
def advise(
    hand: Sequence[str],
    seat: int,
    history: str,
    caller: int | None,
    partner: int | None,
    swept: bool,
    players: str,
    effort: int,
    seed: int,
    tariff_file: Path | None,
    variants: Sequence[str],
    as_json: bool,
) -> None:
    """Give the expected pay of each legal move. HAND is your cards, as dealt or as still held."""
    rules, tariff = Rules.parse(variants), read_tariff(tariff_file)
    named = parse_players(players, rules, tariff)
    if any(player.script for player in named):
        raise InputError("advice cannot assume a player in Python: it would take too long")
    assumed = [as_assumed(player) for player in named]
    with located("--history"):
        moves = parse_line(history)
    played = cards_played_by(seat, moves)
    with located("HAND"):
        cards = parse_dealt_hand(" ".join(hand), played, trumps_after(moves))

    from solo_sim.advice import weighing
    from solo_sim.advice.history import Told, imagine_game
    from solo_sim.advice.text import format_advice
    from solo_sim.compiled.notation import compiled_game
    from solo_sim.players.seating import House, Seating

    imagined = imagine_game(cards, seat, moves, rules, Told(caller, partner, swept))
    game, house = compiled_game(imagined), House(rules, tariff, effort, seed)
    advice = weighing.advise(game["public"], game["hands"][seat - 1], Seating(assumed, house))
    names, notes = [player.name for player in assumed], caveats(assumed, rules, tariff)
    if as_json:
        options = [
            {
                "move": option.move,
                "then": option.then or None,
                "pay": option.pay.as_json(),
                "behind": option.behind.as_json(),
                "too_close": advice.is_too_close(option),
            }
            for option in advice.options
        ]
        held = [str(card) for card in cards if card not in played]
        result = {"hand": held, "moves": options, "explained": advice.is_explained, "notes": notes}
        echo_json(result, house.settings(assumed, players=names, effort=effort))
    else:
        click.echo(f"{describe_hand(cards, played)}\n")
        click.echo("\n".join([format_advice(advice, names), *notes]))


@click.command()
@click.option(
    "--players",
    default="expert",
    show_default=True,
    metavar="A,B,C",
    help=f"The three after you, or one for all: {PLAYERS_HELP}.",
)
@click.option("--deals", type=Count(1, LAST_DEAL), help="How many.  [default: until you quit]")
@click.option("--first", type=Count(1, LAST_DEAL), help="The first deal.  [default: each random]")
@effort_option
@seed_option
@tariff_option
@rule_option
def play(
    players: str,
    deals: int | None,
    first: int | None,
    effort: int,
    seed: int,
    tariff_file: Path | None,
    variants: Sequence[str],
) -> None:
    """Play an evening in the terminal against three computer players."""
    rules, tariff = Rules.parse(variants), read_tariff(tariff_file)
    opponents = parse_players(players, rules, tariff, seats=3)
    shuffled = (1 + secrets.randbelow(RANDOM_DEALS) for _ in count())
    numbers: Iterable[int] = range(first, LAST_DEAL + 1) if first else shuffled

    from solo_sim.players.seating import House
    from solo_sim.terminal.evening import Evening
    from solo_sim.terminal.loop import run_evening

    for note in caveats(opponents, rules, tariff):
        click.echo(note)
    run_evening(Evening(opponents, House(rules, tariff, effort, seed)), islice(numbers, deals))
