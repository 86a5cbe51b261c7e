"""The summaries of `solve` and `simulate` in full."""

from collections.abc import Mapping, Sequence
from typing import Any

from dealkit.cards import RANKS
from dealkit.prose import counted, wrapped
from dealkit.stats.formatting import format_estimate, format_interval, format_percent, format_table
from dealkit.stats.intervals import rate
from hermann_solver.plain.position import PACK
from hermann_solver.summaries.simulate import Playing
from hermann_solver.summaries.solve import Solving

GAME_RESULTS: dict[object, str] = {1: "won", 0: "lost", None: "unknown"}


def solve_paragraphs(summary: Solving) -> list[str]:
    paragraphs = []
    if rows := summary.listed_rows:
        paragraphs += [searches_table(rows), *moves_paragraph(rows)]
        if summary.deals == 1:
            return paragraphs
    counts = ((name, f"{count:,}") for name, count in summary.counts.items())
    paragraphs.append(f"Hermann, {counted(summary.deals, 'deal')}")
    paragraphs.append(format_table(["Result", "Deals"], counts))
    if not summary.is_picked:
        winnable = format_interval(summary.winnable, 100, unit="%")
        paragraphs.append(
            f"With every card known, {winnable} of deals can be won.\n"
            "This 95% Wilson interval counts unknown deals as lost at its lower end, and as\n"
            "won at its upper end. A player who cannot see the hidden cards wins less often."
        )
    return paragraphs


def simulate_paragraphs(summary: Playing) -> list[str]:
    paragraphs = []
    if rows := summary.listed_rows:
        paragraphs += [games_table(rows), *moves_paragraph(rows)]
        if summary.deals == 1:
            return paragraphs
    deals = counted(summary.deals, "deal")
    paragraphs.append(f"Hermann with the face-down cards and the stock unseen, {deals}")
    if summary.is_picked:
        return [*paragraphs, f"Won: {summary.figures['won'].value:,}"]
    rows_of_bands = (
        (band, f"{games:,}", format_percent(rate(games, sum(summary.piled))))
        for band, games in games_by_band(summary.piled).items()
    )
    table = format_table(["Cards piled", "Deals", "% of deals"], rows_of_bands)
    return [*paragraphs, _rates(summary), table]


def searches_table(rows: Sequence[Mapping[str, Any]]) -> str:
    cells = (
        (
            row["deal"],
            row["result"],
            f"{row['positions']:,}",
            row["length"] or "",
            f"{row['seconds']:.3f}",
        )
        for row in rows
    )
    return format_table(["Deal", "Result", "Positions", "Moves", "Seconds"], cells)


def games_table(rows: Sequence[Mapping[str, Any]]) -> str:
    cells = (
        (
            row["deal"],
            GAME_RESULTS[row["won"]],
            row["piled"] or 0,
            row["length"],
            f"{row['seconds']:.3f}",
        )
        for row in rows
    )
    return format_table(["Deal", "Result", "Piled", "Moves", "Seconds"], cells)


def moves_paragraph(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """There is one if the rows are of a single deal, and have its moves."""
    if len(rows) == 1 and rows[0].get("moves"):
        return [wrapped(rows[0]["moves"])]
    return []


def games_by_band(piled: Sequence[int]) -> dict[str, int]:
    """A band is as wide as a series from King to Ace."""
    bands = {}
    for least in range(0, len(PACK), len(RANKS)):
        bands[f"{least} to {least + len(RANKS) - 1}"] = sum(piled[least : least + len(RANKS)])
    return bands | {f"all {len(PACK)}": piled[len(PACK)]}


def _rates(summary: Playing) -> str:
    figures = summary.figures
    won = f"Won: {figures['won'].value:,}"
    if figures["win_rate"].value is not None:
        won += f", or {figures['win_rate'].value:.2%}"
    lines = [f"{won} (95% interval {format_interval(figures['win_rate'], 100, unit='%')})"]
    if "adjusted_win_rate" in figures:
        adjusted = format_estimate(figures["adjusted_win_rate"], 100, unit="%")
        lines.append(f"With the luck taken out: {adjusted}")
    lines.append(f"Cards piled, on average: {format_estimate(figures['mean_piled'], digits=1)}")
    return "\n".join(lines)
