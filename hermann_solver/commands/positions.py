"""Showing a position, and checking a line of play."""

from collections.abc import Sequence
from pathlib import Path

import click

from dealkit.cli.options import FILE, json_option, rule_option
from dealkit.cli.program import echo_json
from dealkit.deals import looks_like_number
from dealkit.errors import located
from dealkit.files.drafts import refuse_to_overwrite, write_whole
from dealkit.files.printouts import split_printout
from dealkit.files.text import read_text
from dealkit.stats.formatting import counted
from hermann_solver.plain.moves import parse_move
from hermann_solver.plain.position import PACK, Rules
from hermann_solver.plain.position_file import NOT_WON, format_position
from hermann_solver.plain.starts import load_position
from hermann_solver.terminal.shorthand import follow_line

MOVES_FILE_MEGABYTES = 100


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
@click.argument("moves_file", type=FILE)
@click.option("--html", type=FILE, help="Write a page that steps through the moves.")
@rule_option
@json_option
def replay(
    deal: str, moves_file: Path, html: Path | None, variants: Sequence[str], as_json: bool
) -> None:
    """Check a line of play. An illegal move gives exit status 1.

    MOVES_FILE may be what `solve --moves` printed for the deal, whose rules then hold.
    """
    refuse_to_overwrite({"--html": html}, moves_file, Path(deal))
    text = read_text(moves_file, MOVES_FILE_MEGABYTES)
    with located(moves_file):
        written = split_printout(text, parse_move)
        printed_rules = written.assignments("rules")
        Rules.parse(printed_rules)  # so that a fault in them is said to be in this file
    start = load_position(deal, [*variants, *printed_rules])
    with located(moves_file):
        line, end = follow_line(start, written.moves)
    if html:
        from hermann_solver.pages.viewer import viewer_page

        name = f"deal {deal}" if looks_like_number(deal) else Path(deal).name
        write_whole(html, viewer_page(name, start, line))
    if as_json:
        result = {"piled": len(end.pile), "won": end.is_won, "length": len(line)}
        echo_json(result, {"rules": start.rules._asdict()})
    elif end.is_won:
        click.echo(f"Won in {counted(len(line), 'move')}: all {len(PACK)} cards are on the pile.")
    else:
        piled, moves = counted(len(end.pile), "card"), counted(len(line), "move")
        click.echo(f"{NOT_WON} {piled} piled in {moves}.\n")
        click.echo(format_position(end))
