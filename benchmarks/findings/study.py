"""How much to play, where to keep the work, and how a figure is cited."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from dealkit.batch.frames import tidy_table
from dealkit.batch.results import Results
from dealkit.batch.settings import format_setting
from dealkit.deals import FIRST_REPORTED_DEAL, describe_deals
from dealkit.stats.intervals import Estimate
from solo_sim.plain.settlement import format_tariff

Tables = dict[str, pd.DataFrame]


class Sizes(NamedTuple):
    """Counts of deals, but for the budgets and the player."""

    budget: int
    winnable: int
    explored: int  # the first of those, on which the traits of a loss were found
    variants_budget: int | None  # None leaves each variant its default
    variants: int
    any_time_budget: int  # for a second try at the deals that `deal=any-time` leaves unknown
    solvers_budget: int
    solvers: int
    unpruned_budget: int
    unpruned: int
    quick_players: int
    thinkers: int
    few: int  # for the dearer studies of the players: their effort, and a variant
    solo: int
    solo_expert: int
    second_book: int
    duels: int
    expert_duels: int
    expert_among_masters: int  # more, since this measures what `master` has still to learn
    rule_of_thumb: int
    tou: int
    prices: int
    prices_player: str


FULL = Sizes(
    budget=10**10,
    winnable=6_100_000,
    explored=700_000,
    variants_budget=None,
    variants=50_000,
    any_time_budget=10**8,
    solvers_budget=10**6,
    solvers=1_000,
    unpruned_budget=5 * 10**6,
    unpruned=20_000,
    quick_players=10**6,
    thinkers=8_500,
    few=3_000,
    solo=10**7,
    solo_expert=6_000,
    second_book=8 * 10**6,
    duels=500_000,
    expert_duels=12_000,
    expert_among_masters=40_000,
    rule_of_thumb=10**6,
    tou=10**6,
    prices=10**6,
    prices_player="book",
)
QUICK = Sizes(
    budget=5_000,
    winnable=40,
    explored=10,
    variants_budget=5_000,
    variants=3,
    any_time_budget=6_000,
    solvers_budget=5_000,
    solvers=2,
    unpruned_budget=500,
    unpruned=40,
    quick_players=4,
    thinkers=2,
    few=2,
    solo=2_000,
    solo_expert=4,
    second_book=1_000,
    duels=40,
    expert_duels=2,
    expert_among_masters=3,
    rule_of_thumb=1_000,
    tou=500,
    prices=100,
    prices_player="random",  # who has no book to adapt to each price
)


class Findings(NamedTuple):
    """Each goes into a file of its name."""

    tables: Tables
    charts: dict[str, str]


class Study(NamedTuple):
    sizes: Sizes
    work: Path
    out: Path

    @property
    def store(self) -> Path:
        return self.work / "runs.db"


def reported(count: int) -> range:
    return range(FIRST_REPORTED_DEAL, FIRST_REPORTED_DEAL + count)


def finished(results: Results) -> Results:
    if results.is_interrupted:
        raise KeyboardInterrupt
    return results


def cited(results: Results, deals: range, table: pd.DataFrame | None = None) -> pd.DataFrame:
    """The summary, or some rows, with the deals and settings. Times differ by machine."""
    summary = finished(results).summary
    if table is None:
        table = summary[~summary["statistic"].isin(["seconds", "seconds_ratio"])]
    settings = {
        name: format_setting(value)
        for name, value in results.settings.items()
        if name not in summary  # under `vary`, it has those that differ
    }
    if "tariff" in settings:
        settings["tariff"] = format_tariff(results.settings["tariff"])
    return table.assign(deal_numbers=describe_deals(deals), **settings)


def tidy(rows: Iterable[Sequence[object]], *groups: str) -> pd.DataFrame:
    """With columns of numbers, which are written alike."""
    return tidy_table(groups, rows).infer_objects()


def is_of_a_game(table: pd.DataFrame) -> "pd.Series[bool]":
    """Which rows of Solo's summary are of one kind of game, whatever its trumps and its seat."""
    return (table["game"] != "all") & (table["trumps"] == "all") & (table["seat"] == "all")


def rows_of(table: pd.DataFrame, statistic: str, **where: object) -> pd.DataFrame:
    rows = table[table["statistic"] == statistic]
    fits = np.ones(len(rows), np.bool_)
    for column, wanted in where.items():
        fits &= rows[column].to_numpy().astype(str) == str(wanted)
    return rows[fits]


def row_of(table: pd.DataFrame, statistic: str, **where: object) -> "pd.Series[float]":
    """The first that fits. In a tidy table, the totals come first."""
    return rows_of(table, statistic, **where).iloc[0]


def pick(table: pd.DataFrame, statistic: str, **where: object) -> Estimate:
    """With NaN for what is unknown, which fails every test."""
    return Estimate._make(row_of(table, statistic, **where)[list(Estimate._fields)])


def writable(figure: Estimate) -> Estimate:
    value, low, high = (None if pd.isna(part) else part for part in figure[:3])
    return Estimate(value, low, high, figure.n)
