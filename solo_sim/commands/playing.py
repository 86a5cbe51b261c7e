"""The commands for a person who is playing."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path

import click

from dealkit.batch.declarations import Topic
from dealkit.cli.completion import NameAmong
from dealkit.cli.help import command
from dealkit.cli.options import Count, flag, json_option, seed_option
from dealkit.cli.program import echo_json
from dealkit.deals import (
    LARGEST_SEED,
    LAST_DEAL,
    RANDOM_DEALS,
    looks_like_number,
    parse_deal_number,
)
from dealkit.errors import InputError, located
from solo_sim.advice.hand import (
    describe_hand,
    notes_on_unknown_cards,
    parse_dealt_hand,
    what_is_known,
)
from solo_sim.batches.options import PLAYER_NAMES
from solo_sim.commands.shared import EFFORT, SEAT, effort_option, rule_option, tariff_option
from solo_sim.plain.cards import Hands, parse_hands
from solo_sim.plain.game import Rules
from solo_sim.plain.moves import cards_played_by, parse_line, trumps_after
from solo_sim.plain.settlement import read_tariff
from solo_sim.players.defaults import ADVICE_EFFORT
from solo_sim.players.descriptions import caveats
from solo_sim.players.names import parse_players
from solo_sim.terminal.output import WrappingConsole, show


@command(
    'solo advise "QS 7H AH AC JD TS" --seat 1',
    'solo advise "QC QS ?? ?? ?? ??" --seat 2 --history pass',
)
@click.argument("hand", nargs=-1, required=True, metavar="HAND")
@flag(
    "--seat",
    type=SEAT,
    required=True,
    topic=Topic.GAME,
    help="Your seat. Seat 1 bids and leads first.",
)
@flag(
    "--history",
    default="",
    metavar="MOVES",
    topic=Topic.GAME,
    help='The moves so far: "pass question …".',
)
@flag(
    "--caller",
    type=SEAT,
    topic=Topic.GAME,
    help="In a Verscheih, the seat with the Queen of clubs.",
)
@flag(
    "--partner",
    type=SEAT,
    topic=Topic.GAME,
    help="In a Verscheih or a Large, the seat that was called.",
)
@flag(
    "--swept", is_flag=True, topic=Topic.GAME, help="One side has just taken the first four tricks."
)
@flag(
    "--players",
    type=NameAmong(PLAYER_NAMES),
    default="master",
    show_default=True,
    metavar="A,B,C,D",
    topic=Topic.PLAYERS,
    help="Whom to assume in seats 1 to 4, or one for all; listed below. The one in your seat"
    " makes your later moves.",
)
@flag(
    "--effort",
    type=EFFORT,
    default=ADVICE_EFFORT,
    help=f"How often to guess the other hands.  [default: {ADVICE_EFFORT:,}]",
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
    """Suggest a bid or a card, and say what each move should pay.

    HAND is your cards, as dealt or as still held: QS is the Queen of spades, and TS the ten.
    For a bid, ?? stands for any card.
    """
    rules = Rules.parse(variants)
    tariff = read_tariff(tariff_file)
    with located("--history"):
        moves = parse_line(history)
    played = cards_played_by(seat, moves)
    with located("HAND"):
        cards = parse_dealt_hand(" ".join(hand), played, trumps_after(moves))

    from dealkit.cli.styles import style_of_output
    from solo_sim.advice.history import Told, imagine_game
    from solo_sim.advice.text import advice_printout, answer_of
    from solo_sim.advice.weighing import advice_for
    from solo_sim.players.seating import GameConditions, Seating
    from solo_sim.players.stand_ins import assumed_players

    imagined = imagine_game(cards, seat, moves, rules, Told(caller, partner, swept))
    assumed = assumed_players(parse_players(players, rules, tariff))
    conditions = GameConditions(rules, tariff, effort, seed)
    advice = advice_for(imagined, Seating(assumed, conditions), cards)
    names = [player.name for player in assumed]
    notes = caveats(assumed, rules, tariff) + notes_on_unknown_cards(cards)
    settings = conditions.settings(assumed, players=names, effort=effort)
    if as_json:
        options = [
            {
                "move": option.move,
                "then": option.then or None,
                "pay": option.pay.as_json(),
                "behind": option.behind.as_json(),
                "too_close": advice.is_too_close(option),
                "depends_on_the_table": option.depends_on_the_table,
                "won": option.won.as_json(),
                "n": option.pay.n,
            }
            for option in advice.options
        ]
        held = [str(card) for card in cards if card not in played]
        result = {
            "sentence": " ".join(answer_of(advice)),
            "hand": held,
            "moves": options,
            "explained": advice.is_explained,
            "notes": notes,
            "known": what_is_known(imagined),
        }
        echo_json(result, settings)
    else:
        known = " ".join(what_is_known(imagined))
        paragraphs = [*describe_hand(cards, played), known, *notes]
        show(advice_printout(advice, paragraphs, settings).text(style_of_output()))


@command("solo play", "solo play --players timid,steady,bold --deals 4")
@click.argument("deal", nargs=-1, metavar="[DEAL]")
@flag(
    "--players",
    type=NameAmong(PLAYER_NAMES),
    default="expert",
    show_default=True,
    metavar="A,B,C",
    topic=Topic.PLAYERS,
    help="The three players after you, or one for all; listed below.",
)
@flag(
    "--deals",
    type=Count(1, LAST_DEAL),
    topic=Topic.DEALS,
    help="How many deals.  [default: until you quit]",
)
@flag(
    "--first",
    type=Count(1, LAST_DEAL),
    topic=Topic.DEALS,
    help="Play the deals in order, from this number.  [default: random deals]",
)
@flag(
    "--seat",
    type=SEAT,
    default=1,
    topic=Topic.PLAYERS,
    help="Your seat in the first deal.  [default: 1]",
)
@effort_option
@flag(
    "--seed",
    type=Count(0, LARGEST_SEED),
    topic=Topic.DEALS,
    help="The same seed brings the same deals, and the same play by the others.",
)
@tariff_option
@rule_option
def play(
    deal: Sequence[str],
    players: str,
    deals: int | None,
    first: int | None,
    seat: int,
    effort: int,
    seed: int | None,
    tariff_file: Path | None,
    variants: Sequence[str],
) -> None:
    """Play in the terminal against three computer players.

    DEAL is the first deal: its number, or four hands with / between them.
    After each deal you can review it, play it again, or save it for `solo replay`.
    """
    rules = Rules.parse(variants)
    tariff = read_tariff(tariff_file)
    opponents = parse_players(players, rules, tariff, seats=3)
    numbers: Iterable[int | Hands] = range(first, LAST_DEAL + 1) if first else _random_deals(seed)
    if text := " ".join(deal):
        if first:
            raise InputError("DEAL is the first deal already: leave --first out")
        given = parse_deal_number(text) if looks_like_number(text) else parse_hands(text)
        numbers = chain([given], numbers)

    from dealkit.cli.styles import style_of_output
    from solo_sim.players.seating import GameConditions
    from solo_sim.terminal.evening import Evening
    from solo_sim.terminal.loop import run_evening

    for note in caveats(opponents, rules, tariff):
        show(note)
    conditions = GameConditions(rules, tariff, effort, seed or 0)
    evening = Evening(opponents, conditions, seat, style_of_output())
    run_evening(evening, WrappingConsole(), islice(numbers, deals))


def _random_deals(seed: int | None) -> Iterator[int]:
    generator = random.Random(seed)  # only its `random` is sure to stay the same in every Python
    return (1 + int(generator.random() * RANDOM_DEALS) for _ in count())
