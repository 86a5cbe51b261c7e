"""How much a figure of Solo depends on who plays."""

from math import ceil, floor, log10

import pandas as pd

from benchmarks.findings.study import Tables, is_of_a_game, rows_of
from dealkit.stats.formatting import NO_FIGURE, format_interval
from dealkit.stats.intervals import Estimate

BIDDINGS = ("first", "overcall")
_FIGURE = ["rules", "game", "seat", "statistic"]
_ENDS = ["low", "high", "least", "most"]


def with_spread(tables: Tables, masters_on_experts_deals: pd.DataFrame) -> pd.DataFrame:
    """Master's main figures, with the `least` and the `most` that any strong player has.

    The expert's few deals would mostly show their own luck. So its figure is master's, plus what
    it differs from master on those deals.
    """
    master = _main_figures(tables["solo_master"])
    second_book = _main_figures(tables["solo_second_book"])
    expert = _main_figures(tables["solo_expert"])
    beside_expert = _main_figures(masters_on_experts_deals)
    of_expert = master["value"] + expert["value"] - beside_expert["value"]
    of_expert = of_expert.drop("gain_over_passing", level="statistic")  # it is of one deal in 16
    values = pd.concat([master["value"], second_book["value"], of_expert], axis=1)
    spread = {"least": values.min(axis=1), "most": values.max(axis=1)}
    return master[["value", "low", "high", "n"]].assign(**spread).reset_index()


def always_between(
    findings: pd.DataFrame, statistic: str, lowest: float, highest: float, **where: object
) -> bool:
    """Under both kinds of bidding, and with both uncertainties."""
    ends = rows_of(findings, statistic, **where)[_ENDS].to_numpy()
    return len(ends) == len(BIDDINGS) and bool(((lowest < ends) & (ends < highest)).all())


def format_value(finding: "pd.Series[float]", scale: int = 1) -> str:
    """Up to the first digit of the larger of its two uncertainties."""
    if finding[_ENDS].isna().any():
        return NO_FIGURE
    return f"{finding['value'] * scale:.{_digits(finding, scale)}f}"


def format_uncertainties(finding: "pd.Series[float]", scale: int = 1) -> str:
    """Two cells of a table: half the interval, and the range. Both are rounded outward."""
    if finding[_ENDS].isna().any():
        return f"{NO_FIGURE} | {NO_FIGURE}"
    half_width = (finding["high"] - finding["low"]) / 2 * scale
    digits = _first_digit(half_width)
    spread = Estimate(None, finding["least"], finding["most"], 0)
    margin = ceil(half_width * 10**digits) / 10**digits
    return f"{margin:.{digits}f} | {format_interval(spread, scale, _digits(finding, scale))}"


def _digits(finding: "pd.Series[float]", scale: int) -> int:
    return _first_digit(float((finding[_ENDS] - finding["value"]).abs().max()) * scale)


def _first_digit(uncertainty: float) -> int:
    """Its place after the decimal point."""
    return max(-floor(log10(uncertainty)), 0) if uncertainty else 0


def _main_figures(table: pd.DataFrame) -> pd.DataFrame:
    """Those of a kind of game, and each seat's pay."""
    rows = table[is_of_a_game(table) | (table["statistic"] == "pay")]
    return rows.astype({"seat": str}).set_index(_FIGURE)
