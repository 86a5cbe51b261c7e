"""The report's charts."""

from collections.abc import Collection, Mapping
from statistics import median_low

import numpy as np

from dealkit.pages import charts
from dealkit.pages.rendering import Chart
from dealkit.stats.formatting import format_estimate, format_interval
from dealkit.stats.intervals import bracketed_rate, mean, rate
from dealkit.stats.moments import moments
from hermann_solver.pages.runs import Piled, Solved, common_budget
from hermann_solver.plain.position import PACK

Solvers = Mapping[str, Collection[Solved]]

_STEPS_IN_A_DECADE = 4
_LENGTH_BINS = 14


def settled_by_budget(solvers: Solvers) -> Chart:
    largest = {label: common_budget(rows) for label, rows in solvers.items()}
    top = max(largest.values())
    steps = (round(10 ** (n / _STEPS_IN_A_DECADE)) for n in range(10 * _STEPS_IN_A_DECADE))
    budgets = sorted(
        {step for step in steps if min(1000, top / 10) <= step < top} | {*largest.values()}
    )
    series = {}
    for label, rows in solvers.items():
        positions = np.sort([row.positions for row in rows if row.result != "unknown"])
        settled = np.searchsorted(positions, [b for b in budgets if b <= largest[label]], "right")
        series[label] = [rate(int(count), len(rows)) for count in settled]
    ends = {label: format_estimate(rates[-1], 100, 1, "%") for label, rates in series.items()}
    return Chart(
        "Deals settled against budget",
        "The deals that are won or proved lost within so many positions."
        + _listing("At the end of the curve", ends),
        charts.curves(budgets, series, "Budget, in positions", "% of deals settled", True),
    )


def winnable(solvers: Solvers) -> Chart:
    rates = {}
    for label, rows in solvers.items():
        results = [row.result for row in rows]
        rates[label] = bracketed_rate(results.count("won"), results.count("unknown"), len(rows))
    spans = {label: format_interval(figure, 100, 1, "%") for label, figure in rates.items()}
    return Chart(
        "Deals that can be won",
        "Unknown deals count as lost at the lower end, and as won at the upper end."
        + _listing("The rate", spans),
        charts.dots(rates, "% of deals that can be won", 100),
    )


def solution_lengths(solvers: Solvers) -> list[Chart]:
    every = {
        label: [r.length for r in rows if r.result == "won"] for label, rows in solvers.items()
    }
    wins = {label: lengths for label, lengths in every.items() if lengths}
    if not wins:
        return []
    pooled = np.concatenate(list(wins.values()))
    shortest, longest = int(pooled.min()), int(np.quantile(pooled, 0.995, method="higher"))
    width = 5 * ((longest - shortest) // (5 * _LENGTH_BINS) + 1)
    edges = np.arange(shortest // width * width, longest + width + 1, width)
    series = {
        label: [rate(int(n), len(lengths)) for n in np.histogram(lengths, edges - 0.5)[0]]
        for label, lengths in wins.items()
    }
    medians = {label: f"{median_low(lengths):,} moves" for label, lengths in wins.items()}
    sentence = f"The share of solutions in each band of {width} moves, but for the very longest."
    chart = charts.curves(
        (edges[:-1] + width / 2).tolist(), series, "Moves in the solution", "% of solutions"
    )
    return [Chart("Solution lengths", sentence + _listing("The median here", medians), chart)]


def games_won(players: Mapping[str, list[Piled]]) -> Chart:
    rates = {
        label: bracketed_rate(games.count(len(PACK)), games.count(None), len(games))
        for label, games in players.items()
    }
    shares = {label: format_estimate(figure, 100, 1, "%") for label, figure in rates.items()}
    return Chart(
        "Games won",
        "How often the patience comes out for one who sees no hidden card."
        + _listing("Won", shares),
        charts.dots(rates, "% of deals won", 100, bars=True),
    )


def cards_piled(players: Mapping[str, list[Piled]]) -> Chart:
    cards, series, means = range(0, len(PACK) + 1, 4), {}, {}
    for label, games in players.items():
        piled, unknown = np.array([n for n in games if n is not None], int), games.count(None)
        reached = (int((piled >= least).sum()) for least in cards)
        series[label] = [bracketed_rate(count, unknown, len(games)) for count in reached]
        means[label] = format_estimate(mean(*moments(piled)).within(0, len(PACK)), digits=1)
        means[label] += " in the finished games" * bool(unknown)
    return Chart(
        "Cards piled",
        f"How often a player gets at least so many of the {len(PACK)} cards onto the pile."
        + _listing("On average", means),
        charts.curves(cards, series, "Cards piled, at least", "% of deals"),
    )


def _listing(what: str, figures: Mapping[str, str]) -> str:
    if len(figures) == 1:
        return f" {what}: {next(iter(figures.values()))}."
    return f" {what}: " + "; ".join(f"{text} for {label}" for label, text in figures.items()) + "."
