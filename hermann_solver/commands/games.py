"""The commands for a single game: showing, replaying, hints and play."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import click
from click.core import ParameterSource

from dealkit.cli.completion import any_file
from dealkit.cli.help import command
from dealkit.cli.options import (
    FILE,
    OUTPUT,
    Count,
    json_option,
    seed_option,
)
from dealkit.cli.program import echo_json
from dealkit.deals import LARGEST_SEED, RANDOM_DEALS
from dealkit.errors import IllegalMoveError, InputError
from dealkit.files.drafts import refuse_to_overwrite, write_whole
from dealkit.files.formats import check_page_name
from dealkit.prose import counted
from hermann_solver.commands.shared import rule_option
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.moves_file import read_line
from hermann_solver.plain.position import PACK, Position, Rules
from hermann_solver.plain.position_file import NOT_WON, format_position
from hermann_solver.plain.record import Record
from hermann_solver.plain.saved_game import load_game
from hermann_solver.plain.starts import load_position
from hermann_solver.players.defaults import DEFAULT_HINTS, HINT_EFFORT
from hermann_solver.players.limits import LARGEST_EFFORT, MOST_HINTS


@command("hermann show 7", "hermann show 7 --hidden > position.txt")
@click.argument("deal", shell_complete=any_file)
@click.option("--hidden", is_flag=True, help="Write ?? for what a player cannot see.")
@rule_option
def show(deal: str, hidden: bool, variants: Sequence[str]) -> None:
    """Print a deal's cards, as a position file that you can edit.

    DEAL is a deal number or a position file.
    """
    position = load_position(deal, variants, may_be_unseen=True)
    click.echo(format_position(position.as_seen() if hidden else position))


@command("hermann replay 7 moves.txt", "hermann replay 7 moves.txt --html game.html")
@click.argument("deal", shell_complete=any_file)
@click.argument("moves_file", type=FILE, required=False)
@click.option("--html", type=OUTPUT, help="Write a web page that steps through the moves.")
@rule_option
@json_option
def replay(
    deal: str, moves_file: Path | None, html: Path | None, variants: Sequence[str], as_json: bool
) -> None:
    """Check a game's moves, and show where they lead.

    DEAL is a deal number or a position file. MOVES_FILE has the moves, and may be what
    `solve --moves` printed, whose rules then hold. A game saved by `play` is a DEAL that needs
    no MOVES_FILE. An illegal move gives exit status 1.
    """
    refuse_to_overwrite({"--html": html}, moves_file, Path(deal))
    if html:
        check_page_name(html)
    line = read_line(deal, moves_file, variants)
    end = line.end
    moves = counted(len(line.moves), "move")
    if html:
        from dealkit.cli.program import interruptibly
        from hermann_solver.pages.viewer import viewer_page

        write_whole(html, interruptibly(lambda: viewer_page(line)))
    if as_json:
        result = {"piled": len(end.pile), "won": end.is_won, "length": len(line.moves)}
        echo_json(result, {"rules": end.rules._asdict()})
    elif end.is_won:
        click.echo(f"Won in {moves}: all {len(PACK)} cards are on the pile.")
    else:
        piled = counted(len(end.pile), "card")
        click.echo(f"{NOT_WON} {piled} piled in {moves}.\n")
        click.echo(format_position(end))


@command("hermann hint 7", "hermann hint position.txt --top 2", "hermann hint 7 --method")
@click.argument("deal", shell_complete=any_file)
@click.option("--method", is_flag=True, help="Score the best lines by the method of points.")
@click.option(
    "--top",
    type=Count(1, MOST_HINTS),
    default=DEFAULT_HINTS,
    help=f"The most moves or lines to list.  [default: {DEFAULT_HINTS}]",
)
@click.option(
    "--effort",
    type=Count(1, LARGEST_EFFORT),
    default=HINT_EFFORT,
    help=f"How often to guess the hidden cards.  [default: {HINT_EFFORT}]",
)
@seed_option
@rule_option
@json_option
def hint(
    deal: str,
    method: bool,
    top: int,
    effort: int,
    seed: int,
    variants: Sequence[str],
    as_json: bool,
) -> None:
    """Suggest the best moves, from the cards in sight.

    DEAL is a deal number or a position file. The file may have ?? for unseen cards.
    """
    position = load_position(deal, variants, may_be_unseen=True)
    if method:
        _refuse_beside_the_method("effort", "seed")
        _print_the_method(position, top, as_json)
        return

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


def _refuse_beside_the_method(*options: str) -> None:
    for option in options:
        if click.get_current_context().get_parameter_source(option) is not ParameterSource.DEFAULT:
            raise InputError(f"--method makes no guesses, so it takes no --{option}")


def _print_the_method(position: Position, top: int, as_json: bool) -> None:
    from dealkit.batch.printout import Printout
    from dealkit.cli.program import interruptibly
    from dealkit.cli.styles import style_of_output
    from hermann_solver.advice.method import best_lines
    from hermann_solver.terminal.method_text import NO_LINE, method_in_words

    lines = interruptibly(lambda: best_lines(position, top))
    if as_json:
        listed = [
            {
                "moves": format_line(line.moves),
                "steps": list(map(format_line, line.steps)),
                "terms": line.terms,
                "points": line.points,
            }
            for line in lines
        ]
        echo_json({"lines": listed, "won": position.is_won}, {"rules": position.rules._asdict()})
    elif position.is_won:
        click.echo("The game is won.")
    elif not lines:
        click.echo(NO_LINE)
    else:
        click.echo(Printout(*method_in_words(lines)).text(style_of_output()))


@command("hermann play --winnable", "hermann play 7 --rule deal=any-time")
@click.argument("deal", required=False, shell_complete=any_file)
@click.option("--winnable", is_flag=True, help="Pick a deal that can be won.")
@click.option(
    "--table", "has_real_cards", is_flag=True, help="Follow a game that you play with real cards."
)
@click.option(
    "--seed", type=Count(0, LARGEST_SEED), help="The same seed brings the same random deal."
)
@rule_option
def play(
    deal: str | None,
    winnable: bool,
    has_real_cards: bool,
    seed: int | None,
    variants: Sequence[str],
) -> None:
    """Play a game in the terminal.

    DEAL is a deal number, a position file or a saved game. By default it is a random deal.
    """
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
    record.is_resigned = False
    return record
