"""The answers of Hermann's batches, with the tables that matter most."""

from collections.abc import Mapping, Sequence
from typing import Any

from dealkit.batch.glance import Bar, Glance, Grid
from dealkit.batch.summary import Figures
from dealkit.prose import counted, listed, wrapped
from dealkit.stats.brief import as_column, in_words
from dealkit.stats.intervals import Estimate, rate
from dealkit.stats.verdicts import verdict
from hermann_solver.plain.position import PACK
from hermann_solver.summaries.compare import Comparison
from hermann_solver.summaries.details import GAME_RESULTS, games_by_band, moves_paragraph
from hermann_solver.summaries.measures import effort_verdicts
from hermann_solver.summaries.simulate import Playing
from hermann_solver.summaries.solve import Solving

MOST_ROWS_LISTED = 12
_MILLISECONDS = 1000


def of_solving(summary: Solving) -> Glance:
    rows = summary.listed_rows or []
    if summary.deals == len(rows) == 1:
        return Glance([_one_search(rows[0])], moves_paragraph(rows))
    if summary.is_picked:
        answer = (
            f"With every card known, {_of_these(summary.counts['won'], summary.deals)} can be won."
        )
    else:
        answer = _winnable(summary.winnable)
    if 0 < len(rows) <= MOST_ROWS_LISTED:
        cells = [[str(row["deal"]), row["result"], f"{row['length'] or ''}"] for row in rows]
        return Glance([answer], [Grid(["Deal", "Result", "Moves"], cells)])
    counts = [
        [result, f"{count:,}"]
        for result, count in summary.counts.items()
        if count or result != "unknown"
    ]
    return Glance([answer], [Grid(None, counts), *_named(rows, "lost")])


def of_playing(summary: Playing, player: str) -> Glance:
    rows = summary.listed_rows or []
    if summary.deals == len(rows) == 1:
        return Glance([_one_game(rows[0], player)], moves_paragraph(rows))
    if summary.is_picked:
        won = int(summary.figures["won"].middle)
        answer = [f"With cards hidden, {player} wins {_of_these(won, summary.deals)}."]
    else:
        piled, interval = in_words(summary.figures["mean_piled"])
        answer = [
            _wins(player, summary.figures),
            f"On average it piles {piled} of the {len(PACK)} cards{interval}.",
        ]
    if 0 < len(rows) <= MOST_ROWS_LISTED:
        cells = [
            [str(row["deal"]), GAME_RESULTS[row["won"]], f"{row['piled'] or 0}"] for row in rows
        ]
        return Glance(answer, [Grid(["Deal", "Result", "Cards piled"], cells)])
    return Glance(answer, [_cards_piled(summary)])


def of_comparing(summary: Comparison) -> Glance:
    of_solvers = summary.main_rate == "winnable"
    table = _solvers(summary) if of_solvers else _players(summary)
    name, figures = summary.entries[0]
    if summary.is_picked:
        wins = [f"{name} wins {figures['won'].value:,}" for name, figures in summary.entries]
        answer = f"Of {counted(summary.deals, 'picked deal')}, {listed(wins)}."
    elif summary.tests:
        answer = verdict(summary.tests)
    else:
        answer = _winnable(figures["winnable"]) if of_solvers else _wins(name, figures)
    return Glance([answer, *effort_verdicts(*summary.effort_tests)], [table])


def _winnable(winnable: Estimate) -> str:
    share, interval = in_words(winnable.scaled(100), "%")
    return f"With every card known, {share} of deals can be won{interval}."


def _wins(player: str, figures: Figures) -> str:
    adjusted = figures.get("adjusted_win_rate")
    share, interval = in_words((adjusted or figures["win_rate"]).scaled(100), "%")
    manner = ", with the luck taken out" if adjusted else ""
    return f"With cards hidden, {player} wins {share} of deals{interval}{manner}."


def _of_these(count: int, deals: int) -> str:
    return f"{count:,} of these {deals:,} deals"


def _one_search(row: Mapping[str, Any]) -> str:
    deal = f"Deal {row['deal']}" if isinstance(row["deal"], int) else row["deal"]
    if row["result"] == "won":
        return f"{deal} can be won with every card known, here in {counted(row['length'], 'move')}."
    if row["result"] == "lost":
        return f"{deal} cannot be won, even with every card known."
    return f"{deal} is still unknown after {counted(row['positions'], 'position')}."


def _one_game(row: Mapping[str, Any], player: str) -> str:
    deal = f"deal {row['deal']}" if isinstance(row["deal"], int) else row["deal"]
    if row["won"]:
        return f"With cards hidden, {player} wins {deal}, in {counted(row['length'], 'move')}."
    return (
        f"With cards hidden, {player} loses {deal}, with {row['piled']} of {len(PACK)} cards piled."
    )


def _named(rows: Sequence[Mapping[str, Any]], result: str) -> list[str]:
    """A paragraph with the deals that have this result, if they are few."""
    deals = [str(row["deal"]) for row in rows if row["result"] == result]
    if not 0 < len(deals) <= MOST_ROWS_LISTED:
        return []
    return [wrapped(f"{result.title()}: {listed(deals)}.")]


def _cards_piled(summary: Playing) -> Grid:
    bands = games_by_band(summary.piled)
    if summary.is_picked:
        heading = "Deals"
        cells = [f"{games:,}" for games in bands.values()]
    else:
        heading = "% of deals"
        cells = as_column([rate(n, sum(summary.piled)).scaled(100) for n in bands.values()])
    rows = zip(bands, cells, map(Bar, bands.values()), strict=True)
    return Grid(["Cards piled", heading, ""], list(rows))


def _solvers(summary: Comparison) -> Grid:
    columns: dict[str, Sequence[str | Bar]] = {
        "Won": _counts(summary, "won"),
        "": [Bar(figure.middle) for figure in _each(summary, "won")],
        "Lost": _counts(summary, "lost"),
        "Unknown": _counts(summary, "unknown"),
        "ms a deal": _times(summary),
    }
    return _by_entry("Solver", summary, columns)


def _players(summary: Comparison) -> Grid:
    if summary.is_picked:
        return _by_entry("Player", summary, {"Won": _counts(summary, "won")})
    rates = [figure.scaled(100) for figure in _each(summary, summary.main_rate)]
    heading = "% won" if summary.main_rate == "win_rate" else "% won, less luck"
    columns: dict[str, Sequence[str | Bar]] = {
        heading: as_column(rates),
        "": [Bar(figure.middle) for figure in rates],
        "Cards piled": as_column(_each(summary, "piled")),
    }
    return _by_entry("Player", summary, columns)


def _each(summary: Comparison, statistic: str) -> list[Estimate]:
    return [figures[statistic] for _, figures in summary.entries]


def _counts(summary: Comparison, statistic: str) -> list[str]:
    return [f"{count.value:,}" for count in _each(summary, statistic)]


def _times(summary: Comparison) -> list[str]:
    """Each to its own digits, since one solver may take a thousand times as long as another."""
    return [as_column([time.scaled(_MILLISECONDS)])[0] for time in _each(summary, "seconds")]


def _by_entry(
    heading: str, summary: Comparison, columns: Mapping[str, Sequence[str | Bar]]
) -> Grid:
    names = [name for name, _ in summary.entries]
    return Grid([heading, *columns], list(zip(names, *columns.values(), strict=True)))
