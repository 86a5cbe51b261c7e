"""Showing a position, and checking a line of play."""

from collections.abc import Sequence
from pathlib import Path

import click

from dealkit.cli.options import FILE, json_option, rule_option
from dealkit.cli.program import echo_json
from dealkit.files.drafts import refuse_to_overwrite, write_whole
from dealkit.files.formats import check_page_name
from dealkit.stats.formatting import counted
from hermann_solver.plain.position import PACK
from hermann_solver.plain.position_file import NOT_WON, format_position
from hermann_solver.plain.starts import load_position
from hermann_solver.terminal.moves_file import read_line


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
@click.option("--html", type=FILE, help="Write a page that steps through the moves.")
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
        piled, moves = counted(len(end.pile), "card"), counted(len(line), "move")
        click.echo(f"{NOT_WON} {piled} piled in {moves}.\n")
        click.echo(format_position(end))
