"""The commands for an evening with real cards."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dealkit import __version__
from dealkit.batch.declarations import Topic
from dealkit.cli.help import command
from dealkit.cli.options import (
    FILE,
    OUTPUT,
    Count,
    csv_dialect_option,
    flag,
    jobs_option,
    json_option,
)
from dealkit.cli.program import TranslatedError, echo_json
from dealkit.errors import InputError, located
from dealkit.files import formats
from dealkit.files.drafts import Draft, refuse_to_overwrite
from dealkit.files.formats import CSV, GZIP, PARQUET
from dealkit.files.text import read_text
from dealkit.system.notes import progress_bar
from solo_sim.batches.options import PLAYER_NAMES
from solo_sim.commands.shared import rule_option, tariff_option
from solo_sim.plain.game import Rules
from solo_sim.plain.language import LANGUAGES, BilingualError, Language
from solo_sim.plain.settlement import format_tariff, read_tariff
from solo_sim.players.names import parse_player
from solo_sim.sheet.export import USERS_TEXT, score_as_json, score_as_table
from solo_sim.sheet.file import parse_sheet
from solo_sim.sheet.text import format_score
from solo_sim.terminal.output import show

if TYPE_CHECKING:
    import pandas as pd

CHART_DEALS = {"book": 2_000_000, "master": 200_000}

lang_option = flag(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    default=LANGUAGES[0],
    show_default=True,
    topic=Topic.OUTPUT,
    help="The language of the text and the page.",
)


@command("solo sheet evening.txt", "solo sheet evening.txt --lang de --out evening.html")
@click.argument("file", type=FILE)
@click.option("--out", type=OUTPUT, help="Also write a web page (.html) or a table (.csv).")
@lang_option
@csv_dialect_option
@tariff_option
@json_option
def sheet(
    file: Path,
    out: Path | None,
    lang: str,
    csv_dialect: str,
    tariff_file: Path | None,
    as_json: bool,
) -> None:
    """Add up an evening's games, and say who owes what.

    FILE names the players, and then has a line for each game:

    \b
        players: Nord, Ost, Süd, West
        Ost solo hearts won matadors
        Süd Frage mit Nord verloren
        West large spades with Ost won tou

    A game starts with its declarer. Then come, in any order and in English or German: the game,
    its trumps, the partner, won or lost, and where they apply matadors, and first or tou.
    Of five players, the first deals the first game and sits it out.
    """
    say = Language(lang)
    with _errors_in(say):
        refuse_to_overwrite({"--out": out}, file, tariff_file)
        tariff = read_tariff(tariff_file)
        text = read_text(file)
        with located(file):
            written = parse_sheet(text, tariff, say)
        score = written.score(tariff)
        if out:
            is_page = _is_page(out)
            if out.suffix.lower() == CSV:  # it may be another evening's sheet
                formats.refuse_to_replace_other_text(out)
            with Draft(out) as draft:
                if is_page:
                    from solo_sim.pages.sheet import sheet_page

                    draft.write(sheet_page(written, score, say))
                else:
                    settings = {"tariff": format_tariff(tariff)}
                    _write_table(draft, score_as_table(score), settings, csv_dialect, USERS_TEXT)
                draft.finish()
    if as_json:
        echo_json(score_as_json(score), {"tariff": tariff})
    else:
        click.echo(format_score(score, say))


@command(
    "solo chart --out chart.html",
    "solo chart --tariff club.toml --lang de --out chart.html",
    names=[PLAYER_NAMES.only(CHART_DEALS)],
)
@flag(
    "--out",
    type=OUTPUT,
    required=True,
    topic=Topic.OUTPUT,
    help="The chart (.html), or a table of the bids for every hand (.csv).",
)
@flag(
    "--player",
    "charted",
    type=click.Choice(list(CHART_DEALS), case_sensitive=False),
    default="book",
    show_default=True,
    topic=Topic.PLAYERS,
    help="Whose bids and card play the chart is to suit.",
)
@flag(
    "--book", "book_file", type=FILE, topic=Topic.PLAYERS, help="Your own bids, from `solo book`."
)
@flag(
    "--deals",
    type=Count(2, 10**9),
    topic=Topic.DEALS,
    help="How many deals to fit the chart on. As many others test it."
    "  [default: 2e6, or 2e5 for master]",
)
@lang_option
@csv_dialect_option
@jobs_option
@tariff_option
@rule_option
def chart(
    out: Path,
    charted: str,
    book_file: Path | None,
    deals: int | None,
    lang: str,
    csv_dialect: str,
    jobs: int,
    tariff_file: Path | None,
    variants: Sequence[str],
) -> None:
    """Make a one-page chart of what to bid, for your prices and rules."""
    rules = Rules.parse(variants)
    tariff = read_tariff(tariff_file)
    is_page = _is_page(out)
    deals = deals or CHART_DEALS[charted]
    say = Language(lang)
    refuse_to_overwrite({"--out": out}, tariff_file, book_file)
    with Draft(out) as draft:
        name = f"{charted}:{book_file}" if book_file else charted
        player = parse_player(name, rules, tariff, jobs)
        assert player.book

        from solo_sim.chart.fitting import cost_against_the_book, fit_chart
        from solo_sim.chart.listing import list_bids, listing_as_table
        from solo_sim.pages.chart import chart_page, describe_cost
        from solo_sim.players.book_learning.learning import check_memory

        listing = list_bids(player.book)
        if is_page:
            check_memory()
            with progress_bar(deals) as progress:
                fitted = fit_chart(player, listing, deals, jobs, progress.update)
                cost = cost_against_the_book(fitted, player, listing, deals, jobs)
            draft.write(chart_page(fitted, player.book, listing, cost, say))
            summary = describe_cost(cost, say)
        else:
            table = listing_as_table(listing)
            settings = {"rules": rules._asdict(), "tariff": format_tariff(tariff)}
            _write_table(draft, table, settings, csv_dialect)
            summary = say(
                f"It has the book's bids for all {len(table):,} hands.",
                f"Darin steht für jedes der {say.number(f'{len(table):,}')} möglichen Blätter, was"
                " der Computer ansagt.",
            )
        draft.finish()
    show(say(f"Wrote {out}. {summary}", f"{out} wurde gespeichert. {summary}"))


@contextmanager
def _errors_in(say: Language) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise TranslatedError(say("Error", "Fehler"), say.cause(error)) from None


def _is_page(out: Path) -> bool:
    if not formats.is_page(out) and not out.name.lower().endswith((CSV, GZIP, PARQUET)):
        raise BilingualError(
            f"--out {out}: the name must end in .html or {CSV}, {GZIP} or {PARQUET}",
            f"--out {out}: Der Name muss auf .html, {CSV}, {GZIP} oder {PARQUET} enden",
        )
    return formats.is_page(out)


def _write_table(
    draft: Draft,
    rows: "pd.DataFrame",
    settings: Mapping[str, object],
    dialect: str,
    users_text: Sequence[str] = (),
) -> None:
    from dealkit.batch.export import open_rows_file

    file = open_rows_file(draft, {**settings, "version": __version__}, dialect, users_text)
    file.append(rows)
    file.close()
