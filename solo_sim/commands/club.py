"""The commands for an evening with real cards."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dealkit import __version__
from dealkit.cli.options import FILE, csv_dialect_option, json_option
from dealkit.cli.program import echo_json
from dealkit.errors import InputError, located
from dealkit.files.drafts import Draft, refuse_to_overwrite
from dealkit.files.text import read_text
from solo_sim.commands.shared import tariff_option
from solo_sim.plain.settlement import read_tariff
from solo_sim.sheet.export import NAME_COLUMNS, score_as_json, score_as_table
from solo_sim.sheet.file import parse_sheet
from solo_sim.sheet.text import format_score

if TYPE_CHECKING:
    import pandas as pd


@click.command()
@click.argument("file", type=FILE)
@click.option("--out", type=FILE, help="Also write FILE.html, or FILE.csv with a row a game.")
@csv_dialect_option
@tariff_option
@json_option
def sheet(
    file: Path, out: Path | None, csv_dialect: str, tariff_file: Path | None, as_json: bool
) -> None:
    """Score an evening from one short line a game.

    \b
        players: Nord, Ost, Süd, West
        Ost solo hearts won matadors
        Süd Frage mit Nord verloren
        West large spades with Ost won tou

    A game starts with its declarer. Then come, in any order and in English or German: the game,
    its trumps, the partner, won or lost, and where they apply matadors, and first or tou.
    """
    refuse_to_overwrite({"--out": out}, file, tariff_file)
    tariff, text = read_tariff(tariff_file), read_text(file)
    with located(file):
        written = parse_sheet(text)
    score, settings = written.score(tariff), {"tariff": tariff}
    if out:
        is_page = _is_page(out)
        with Draft(out) as draft:
            if is_page:
                from solo_sim.pages.sheet import sheet_page

                draft.write(sheet_page(written.title, score))
            else:
                _write_csv(draft, score_as_table(score), settings, csv_dialect, NAME_COLUMNS)
            draft.finish()
    if as_json:
        echo_json(score_as_json(score), settings)
    else:
        click.echo(format_score(score))


def _is_page(out: Path) -> bool:
    if out.suffix.lower() not in (".html", ".htm", ".csv"):
        raise InputError(f"--out {out}: the name must end in .html or .csv")
    return out.suffix.lower() != ".csv"


def _write_csv(
    draft: Draft,
    rows: "pd.DataFrame",
    settings: Mapping[str, object],
    dialect: str,
    users_text: Sequence[str] = (),
) -> None:
    from dealkit.batch.export import CsvFile

    CsvFile(draft, {**settings, "version": __version__}, dialect).append(rows, users_text)
