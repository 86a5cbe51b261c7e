"""How much to play, where to keep the work, and how a figure is cited."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from dealkit.batch.export import format_setting
from dealkit.batch.frames import Results
from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.files.drafts import write_whole
from dealkit.stats.intervals import Estimate

Tables = dict[str, pd.DataFrame]


class Sizes(NamedTuple):
    """Counts of deals, but for the two budgets."""

    budget: int
    solvers_budget: int
    default_rules: int
    variants: int
    hidden: int
    solo: int
    solo_master: int
    solo_expert: int
    solo_variants: int
    book: int
    duels: int
    master_duels: int
    expert_duels: int
    rule_of_thumb: int
    tou: int


FULL = Sizes(
    budget=10**7,
    solvers_budget=10**6,
    default_rules=10_000,
    variants=1_000,
    hidden=3_000,
    solo=2 * 10**8,
    solo_master=10**7,
    solo_expert=10**4,
    solo_variants=10**8,
    book=10**8,
    duels=10**6,
    master_duels=200_000,
    expert_duels=2_000,
    rule_of_thumb=4 * 10**6,
    tou=400_000,
)
QUICK = Sizes(500, 5_000, 8, 2, 2, 20_000, 5_000, 8, 5_000, 20_000, 40, 40, 8, 20_000, 1_000)


class Study(NamedTuple):
    sizes: Sizes
    work: Path

    @property
    def store(self) -> Path:
        return self.work / "runs.db"

    def once(self, name: str, make: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """A table that no store holds, made only if an earlier run has not."""
        path = self.work / f"{name}.csv"
        if not path.exists():
            write_whole(path, make().to_csv(index=False))
        return pd.read_csv(path)


def reported(count: int) -> range:
    return range(FIRST_REPORTED_DEAL, FIRST_REPORTED_DEAL + count)


def cited(results: Results, count: int, table: pd.DataFrame | None = None) -> pd.DataFrame:
    """The summary, or some rows, with the deals and settings. Times differ by machine."""
    if results.is_interrupted:
        raise KeyboardInterrupt
    if table is None:
        table = results.summary[results.summary["statistic"] != "seconds"]
    settings = {name: format_setting(value) for name, value in results.settings.items()}
    return table.assign(deal_numbers=span(count), **settings)


def span(count: int) -> str:
    return f"{reported(count)[0]} to {reported(count)[-1]}"


def pick(table: pd.DataFrame, statistic: str, **where: object) -> Estimate:
    """The first row that fits. In a tidy table, the totals come first."""
    for column, wanted in {"statistic": statistic, **where}.items():
        table = table[table[column].astype(str) == str(wanted)]
    *figures, n = table.iloc[0][list(Estimate._fields)]
    value, low, high = (None if pd.isna(figure) else figure for figure in figures)
    return Estimate(value, low, high, int(n))
