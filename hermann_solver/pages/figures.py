"""The tables and charts of a report."""

from collections.abc import Collection, Mapping

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.pages import charts
from dealkit.pages.rendering import Chart, Table
from dealkit.prose import counted
from dealkit.stats.brief import as_percent, as_text
from dealkit.stats.control_variates import control_of_wins
from dealkit.stats.intervals import NO_CONTROL, Estimate, bracketed_rate, mean, rate
from dealkit.stats.moments import moments
from dealkit.stats.paired import RESULTS, WON
from hermann_solver.plain.position import PACK
from hermann_solver.summaries.saved_rows import GameRows, SearchRows, luck_products

_COUNTS = ("Deals", "Won", "Lost", "Unknown")

Solvers = Mapping[str, SearchRows]
Players = Mapping[str, GameRows]


def solver_counts(solvers: Solvers, budgets: Mapping[str, Collection[int]]) -> Table:
    """A row for each budget that a solver was given."""
    rows = []
    has_gaps = False
    for label, searches in solvers.items():
        for budget in sorted(budgets[label]):
            results = searches.results_within(budget)
            rows.append([label, f"{budget:,}", *_counts(results)])
            if short := np.count_nonzero(searches.ran_out & (searches.budgets < budget)):
                rows[-1][-1] += f" ({short:,})"
                has_gaps = True
    sentence = "A win was replayed, and a loss proved. The unknown deals were settled neither way."
    if has_gaps:
        sentence += " In brackets are those that have had only a smaller budget."
    return Table("Deals won, lost and unknown", sentence, ["Solver", "Budget", *_COUNTS], rows)


def player_counts(players: Players) -> Table:
    rows = [[label, *_counts(games.results)] for label, games in players.items()]
    sentence = "A game is unknown if it was interrupted."
    return Table("Games won, lost and unknown", sentence, ["Player", *_COUNTS], rows)


def _counts(results: Integers) -> list[str]:
    return [f"{n:,}" for n in (len(results), *_won_lost_unknown(results))]


def _won_lost_unknown(results: Integers) -> list[int]:
    return [int(n) for n in np.bincount(results, minlength=len(RESULTS))]


_STEPS_IN_A_DECADE = 4
_LENGTH_BINS = 14


def settled_by_budget(solvers: Solvers) -> Chart:
    largest = {label: rows.common_budget() for label, rows in solvers.items()}
    top = max(largest.values())
    steps = (round(10 ** (n / _STEPS_IN_A_DECADE)) for n in range(10 * _STEPS_IN_A_DECADE))
    budgets = sorted(
        {step for step in steps if min(1000, top / 10) <= step < top} | {*largest.values()}
    )
    series = {}
    for label, rows in solvers.items():
        positions = np.sort(rows.positions[rows.is_settled])
        settled = np.searchsorted(positions, [b for b in budgets if b <= largest[label]], "right")
        series[label] = [rate(int(count), len(rows)) for count in settled]
    ends = {label: as_percent(rates[-1]) for label, rates in series.items()}
    return Chart(
        "Deals settled against budget",
        "The deals that are won or proved lost within so many positions."
        + _listing("At the end of the curve", ends),
        charts.curves(
            budgets, series, "Budget, in positions", "% of deals settled", is_logarithmic=True
        ),
    )


def winnable(rates: Mapping[str, Estimate]) -> tuple[Chart, str]:
    """The chart of the rate under each set of rules, and its answer in words."""
    sentence = (
        "A deal is settled if any solver has settled it. Unknown deals count as lost at the lower"
        " end, and as won at the upper end."
    )
    rows = {f"{rules}, on {counted(rate.n, 'deal')}": rate for rules, rate in rates.items()}
    picture = charts.dots(rows, charts.per_cent("% of deals that can be won"), bars=False)
    shares = {rules: as_percent(figure) for rules, figure in rates.items()}
    answer = _listing("Deals that can be won with every card known", shares)
    return Chart("Deals that can be won", sentence, picture), answer


def solution_lengths(solvers: Solvers) -> list[Chart]:
    every = {label: rows.lengths[rows.results == WON] for label, rows in solvers.items()}
    wins = {label: lengths for label, lengths in every.items() if len(lengths)}
    if not wins:
        return []
    pooled = np.concatenate(list(wins.values()))
    shortest = int(pooled.min())
    longest = int(np.quantile(pooled, 0.995, method="higher"))
    width = 5 * ((longest - shortest) // (5 * _LENGTH_BINS) + 1)
    edges = np.arange(shortest // width * width, longest + width + 1, width)
    series = {
        label: [rate(int(n), len(lengths)) for n in np.histogram(lengths, edges - 0.5)[0]]
        for label, lengths in wins.items()
    }
    medians = {
        label: f"{np.quantile(lengths, 0.5, method='lower'):,} moves"
        for label, lengths in wins.items()
    }
    sentence = f"The share of solutions in each band of {width} moves, but for the very longest."
    chart = charts.curves(
        (edges[:-1] + width / 2).tolist(), series, "Moves in the solution", "% of solutions"
    )
    return [Chart("Solution lengths", sentence + _listing("The median here", medians), chart)]


def games_won(players: Players, without_luck: bool) -> tuple[Chart, str]:
    """The chart, and its answer in words."""
    rates = {}
    for label, games in players.items():
        won, _, unknown = _won_lost_unknown(games.results)
        control = control_of_wins(luck_products(games)) if without_luck else NO_CONTROL
        rates[label] = bracketed_rate(won, unknown, len(games), control)
    shares = {label: as_percent(figure) for label, figure in rates.items()}
    manner = ", with the luck taken out" if without_luck else ""
    sentence = f"How often the patience comes out for one who sees no hidden card{manner}."
    picture = charts.dots(rates, charts.per_cent("% of deals won"))
    answer = _listing(f"Games won with cards hidden{manner}", shares)
    return Chart(f"Games won{manner}", sentence, picture), answer


def cards_piled(players: Players) -> Chart:
    cards = range(0, len(PACK) + 1, 4)
    series = {}
    means = {}
    for label, games in players.items():
        piled = games.piled[games.is_settled]
        unknown = len(games) - len(piled)
        reached = (int((piled >= least).sum()) for least in cards)
        series[label] = [bracketed_rate(count, unknown, len(games)) for count in reached]
        means[label] = as_text(mean(*moments(piled)).within(0, len(PACK)))
        if unknown:
            means[label] += " in the finished games"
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
