"""The commands for a single game: showing, replaying, hints and play."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import click

from dealkit.cli.options import (
    FILE,
    OUTPUT,
    Count,
    json_option,
    rule_option,
    seed_option,
)
from dealkit.cli.program import echo_json
from dealkit.deals import LARGEST_SEED, RANDOM_DEALS
from dealkit.errors import IllegalMoveError, InputError
from dealkit.files.drafts import refuse_to_overwrite, write_whole
from dealkit.files.formats import check_page_name
from dealkit.prose import counted
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.moves_file import read_line
from hermann_solver.plain.position import PACK, Rules
from hermann_solver.plain.position_file import NOT_WON, format_position
from hermann_solver.plain.record import Record
from hermann_solver.plain.saved_game import load_game
from hermann_solver.plain.starts import load_position
from hermann_solver.players.defaults import DEFAULT_HINTS, HINT_EFFORT
from hermann_solver.players.limits import LARGEST_EFFORT, MOST_HINTS


@click.command()
@click.argument("deal")
@click.option("--hidden", is_flag=True, help="Write ?? for what a player cannot see.")
@rule_option
def show(deal: str, hidden: bool, variants: Sequence[str]) -> None:
    """Print a deal as a position file."""
    position = load_position(deal, variants, may_be_unseen=True)
    click.echo(format_position(position.as_seen() if hidden else position))


@click.command()
@click.argument("deal")
@click.argument("moves_file", type=FILE, required=False)
@click.option("--html", type=OUTPUT, help="Write a page that steps through the moves.")
@rule_option
@json_option
def replay(
    deal: str, moves_file: Path | None, html: Path | None, variants: Sequence[str], as_json: bool
) -> None:
    """Check a line of play. An illegal move gives exit status 1.

    MOVES_FILE may be what `solve --moves` printed for the deal, whose rules then hold.
    A game that `play` has saved needs none: it is replayed from its start.
    """
    refuse_to_overwrite({"--html": html}, moves_file, Path(deal))
    if html:
        check_page_name(html)
    name, start, line, end = read_line(deal, moves_file, variants)
    if html:
        from hermann_solver.pages.viewer import viewer_page

        write_whole(html, viewer_page(name, start, line))
    if as_json:
        result = {"piled": len(end.pile), "won": end.is_won, "length": len(line)}
        echo_json(result, {"rules": start.rules._asdict()})
    elif end.is_won:
        click.echo(f"Won in {counted(len(line), 'move')}: all {len(PACK)} cards are on the pile.")
    else:
        piled = counted(len(end.pile), "card")
        moves = counted(len(line), "move")
        click.echo(f"{NOT_WON} {piled} piled in {moves}.\n")
        click.echo(format_position(end))


@click.command()
@click.argument("deal")
@click.option(
    "--top",
    type=Count(1, MOST_HINTS),
    default=DEFAULT_HINTS,
    help=f"The most moves to list.  [default: {DEFAULT_HINTS}]",
)
@click.option(
    "--effort",
    type=Count(1, LARGEST_EFFORT),
    default=HINT_EFFORT,
    help=f"The samples behind each chance of winning.  [default: {HINT_EFFORT}]",
)
@seed_option
@rule_option
@json_option
def hint(
    deal: str, top: int, effort: int, seed: int, variants: Sequence[str], as_json: bool
) -> None:
    """Rank the moves from what is visible. A position file may have ?? for unseen cards."""
    position = load_position(deal, variants, may_be_unseen=True)

    from dealkit.batch.printout import Printout
    from dealkit.cli.program import interruptibly
    from dealkit.cli.styles import style_of_output
    from hermann_solver.advice.hints import advise
    from hermann_solver.terminal.advice_text import advice_in_words, why_no_plan

    advice = interruptibly(lambda: advise(position, top, effort, seed))
    if as_json:
        moves = [
            {
                "move": str(option.plan[0]),
                "words": option.words[0],
                "why": option.why,
                "plan": format_line(option.plan),
                "chance": option.chance.as_json(),
                "behind": option.behind.as_json(),
                "as_good": option.is_as_good,
            }
            for option in advice.options
        ]
        result = {"moves": moves, "no_way_forward": advice.is_hopeless, "won": position.is_won}
        echo_json(result, {"rules": position.rules._asdict(), "effort": effort, "seed": seed})
    elif position.is_won:
        click.echo("The game is won.")
    elif not advice.options:
        click.echo(why_no_plan(advice))
    else:
        click.echo(Printout(*advice_in_words(advice)).text(style_of_output()))


@click.command()
@click.argument("deal", required=False)
@click.option("--winnable", is_flag=True, help="Pick a deal that the solver has won.")
@click.option("--table", "has_real_cards", is_flag=True, help="Follow a game with real cards.")
@click.option(
    "--seed", type=Count(0, LARGEST_SEED), help="Makes the choice of a random deal repeatable."
)
@rule_option
def play(
    deal: str | None,
    winnable: bool,
    has_real_cards: bool,
    seed: int | None,
    variants: Sequence[str],
) -> None:
    """Play in the terminal: a random deal, a numbered one, or a saved game."""
    if winnable and (deal or has_real_cards):
        raise InputError("--winnable picks the deal itself, so it takes no DEAL and no --table")
    record = _resumed(deal, has_real_cards, variants) if deal else None
    rules = record.start.rules if record else Rules.parse(variants)
    rng = Random(seed)

    from dealkit.console import Console
    from hermann_solver.advice.hindsight import first_winnable
    from hermann_solver.terminal.game import TerminalGame
    from hermann_solver.terminal.loop import run_in_terminal

    def new_record() -> Record:
        if has_real_cards:
            return Record.of_unseen_cards(rules)
        number = 1 + int(rng.random() * RANDOM_DEALS)  # the same in every Python
        if winnable:
            number = first_winnable(number, rules)
        return Record.of_deal(number, rules)

    game = TerminalGame(record or new_record(), has_real_cards, seed or 0, new_record, Console())
    run_in_terminal(game)


def _resumed(deal: str, has_real_cards: bool, variants: Sequence[str]) -> Record:
    try:
        record = load_game(deal, variants)
    except IllegalMoveError as error:  # outside a replay, it is bad input like any other
        raise InputError(str(error)) from None
    if record.start.has_unseen_cards and not has_real_cards:
        raise InputError(f"{deal}: some cards are unseen; add --table to be asked for them")
    if has_real_cards and not record.start.has_unseen_cards:
        record.forget(record.position)
    return record
