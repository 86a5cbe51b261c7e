"""The page of results, from the tables alone. Each conclusion in words is tested on them."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from benchmarks.findings import hidden, losses, prices, solo, spread, tou, winnable
from benchmarks.findings.study import Tables, pick, row_of, rows_of, writable
from dealkit.pages import charts
from dealkit.pages.rendering import render
from dealkit.stats.formatting import format_estimate, format_interval
from dealkit.stats.intervals import Estimate
from solo_sim.players import built_in as solo_players

TEMPLATE = Path(__file__).with_name("templates") / "page.jinja"


class OutlivedError(Exception):
    """A conclusion in words that its figures no longer bear out."""


def results_page(folder: Path, checks_claims: bool = True) -> str:
    """Raises OutlivedError. A few deals bear out nothing, so their page is made unchecked."""

    def claim(*tests: bool, caller: Callable[[], str]) -> str:
        if checks_claims and not all(tests):
            raise OutlivedError(f"the figures no longer bear this out: {caller().strip()}")
        return caller()

    return render(
        TEMPLATE,
        **_tables(folder),
        # Finding and testing figures.
        pick=pick,
        row_of=row_of,
        claim=claim,
        always_between=spread.always_between,
        falls=_falls,
        # Writing them.
        count=lambda number: f"{int(number):,}",
        percent=_percent,
        cents=lambda figure, digits=2: format_estimate(writable(figure), 1, digits),
        interval=lambda figure, *how: format_interval(writable(figure), *how),
        supported=spread.format_value,
        uncertainties=spread.format_uncertainties,
        # What the tables hold.
        variants=winnable.VARIANTS,
        classes=losses.CLASSES,
        hidden=hidden,
        solo_names=solo_players.BUILT_IN,
        fields=solo.FIELDS,
        tou=tou,
        prices=prices,
    )


def headline_chart(folder: Path) -> str:
    """Each figure is the plain share of deals won."""
    tables = _tables(folder)
    rates = {
        "The traditional advice": pick(tables["hermann_players"], "win_rate", name="greedy"),
        "The method of points": pick(tables["hermann_players"], "win_rate", name="points"),
        "The best computer player": pick(tables["hermann_players"], "win_rate", name="expert"),
        "Every card known": pick(tables["hermann_winnable"], "winnable"),
    }
    return charts.dots(
        {name: writable(rate) for name, rate in rates.items()},
        charts.per_cent("% of Hermann's deals won", digits=1),
    )


def _falls(table: pd.DataFrame, statistic: str, **where: object) -> bool:
    """Whether each interval lies wholly below the one before."""
    rows = rows_of(table, statistic, **where)
    return bool((rows["high"].to_numpy()[1:] < rows["low"].to_numpy()[:-1]).all())


def _tables(folder: Path) -> Tables:
    return {file.stem: pd.read_csv(file, dtype={"commit": str}) for file in folder.glob("*.csv")}


def _percent(figure: Estimate, unit: str = "", digits: int = 1) -> str:
    return format_estimate(writable(figure), 100, digits, unit)
