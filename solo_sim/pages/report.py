"""The page of charts for Solo."""

import re
from collections.abc import Sequence

import pandas as pd

from dealkit.cards import SUIT_NAMES
from dealkit.pages import charts
from dealkit.pages.rendering import Chart, Section, report_page
from dealkit.pages.runs import describe_span, labels
from dealkit.stats.formatting import format_estimate
from dealkit.stats.intervals import Estimate, rate
from dealkit.system.notes import note
from solo_sim.jobs.compare import duplicate_figures
from solo_sim.jobs.figures import ALL, Figures, figures_of
from solo_sim.pages.runs import COMPARE, Run, parse_tariff
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import GAMES

_LEFT_OUT = (
    "The store has more deals, from lists or from runs at the same time. Their tallies may overlap"
    " these, and are left out; a CSV from --out has no such limit."
)


def report(runs: Sequence[Run]) -> str:
    sections = []
    for label, run in zip(labels([run.facts for run in runs]), runs, strict=True):
        label = re.sub(", picked (yes|no)", "", label)
        facts = {"deals": describe_span(*run.deals), **dict(run.facts)}
        if facts.get("picked") == "yes":
            facts["deals"] = f"{run.deals[0]:,} picked ones. The figures speak of them alone."
            label += ", on picked deals"
        if not run.is_whole:
            facts["left out"] = _LEFT_OUT
            note(f"{label}: {_LEFT_OUT}")
        if run.command == COMPARE:
            heading, shown = f"Against three of {facts['field']}: {label}", _duplicate_charts(run)
        else:
            figures = figures_of(run.tally, parse_tariff(facts["tariff"]))
            heading = f"Seats 1 to 4: {label}"
            shown = [_frequencies(figures), _win_rates(figures), _payouts(figures), _seats(figures)]
        sections.append(Section(heading.replace(",", ", "), shown, {"This run": facts}))
    return report_page("Solo", sections)


def _by_game(figures: Figures, statistic: str) -> dict[str, Estimate]:
    groups = {game.title(): (game, ALL, ALL) for game in GAMES}
    groups |= {f"Any game in {name}": (ALL, suit, ALL) for suit, name in SUIT_NAMES.items()}
    return {label: figures.groups[group][statistic] for label, group in groups.items()}


def _frequencies(figures: Figures) -> Chart:
    rates = _by_game(figures, "frequency")
    top = _highest({game.title(): rates[game.title()] for game in GAMES})
    return Chart(
        "Game frequencies",
        f"Which game is played. The commonest is the {top}:"
        f" {format_estimate(rates[top], 100, 1, '%')} of deals.",
        charts.dots(rates, "% of deals", 100, bars=True),
    )


def _win_rates(figures: Figures) -> Chart:
    overall = format_estimate(figures.groups[ALL, ALL, ALL]["win_rate"], 100, 1, "%")
    return Chart(
        "Win rates",
        f"How often the declarers win. Over all games it is {overall}.",
        charts.dots(_by_game(figures, "win_rate"), "% won by the declarers", 100, bars=True),
    )


def _payouts(figures: Figures) -> Chart:
    counts = pd.Series(figures.counts).groupby(figures.declarer_pay).sum()
    rates = {
        int(cents): rate(n, counts.sum())
        for cents, n in zip(counts.index, counts, strict=True)
        if n
    }
    average = format_estimate(figures.groups[ALL, ALL, ALL]["declarer_pay"])
    return Chart(
        "Payouts",
        f"What the player who bid or called gets in a deal: from {min(rates):,} to {max(rates):,}"
        f" cents, and {average} on average.",
        charts.stems(rates, "Cents for the declarer", "% of deals"),
    )


def _seats(figures: Figures) -> Chart:
    pays = {f"Seat {seat}": pay for seat, pay in zip(SEATS, figures.seats, strict=True)}
    forehand = format_estimate(figures.seats[0], digits=3)
    return Chart(
        "Seats",
        f"What each seat gets, whoever declares. Seat 1, which bids and leads first,"
        f" gets {forehand} cents a deal.",
        charts.dots(pays, "Cents a deal", bars=True),
    )


def _duplicate_charts(run: Run) -> list[Chart]:
    tariff = parse_tariff(dict(run.facts)["tariff"])
    entries, pairs = duplicate_figures(run.names, run.tally, tariff)
    pays, gaps = dict(entries), {f"{a} less {b}": gap for (a, b), gap in pairs}
    best = _highest(pays)
    shown = [
        Chart(
            "Pay",
            f"Each entry sat in every seat of the same deals. The most went to {best}:"
            f" {format_estimate(pays[best], digits=3)} cents a deal.",
            charts.dots(pays, "Cents a deal", bars=True),
        )
    ]
    if gaps:
        sentence = "Paired by deal. Two entries are shown to differ where the interval misses zero."
        shown.append(Chart("Differences", sentence, charts.dots(gaps, "Cents a deal", bars=True)))
    return shown


def _highest(figures: dict[str, Estimate]) -> str:
    return max(figures, key=lambda label: figures[label].value or 0)
