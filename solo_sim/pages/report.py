"""The page of charts for Solo. Each chart has every run, on one scale."""

import re
from collections.abc import Mapping, Sequence

from dealkit.batch.saved_runs import SavedSettings
from dealkit.cards import SUIT_NAMES
from dealkit.pages import charts
from dealkit.pages.charts import Axis, per_cent
from dealkit.pages.rendering import Chart, Section, report_page
from dealkit.pages.run_labels import describe_span, labels
from dealkit.pages.terms import SHARED_TERMS, explained
from dealkit.stats.brief import as_percent, as_text
from dealkit.stats.intervals import Estimate, rate
from dealkit.stats.verdicts import verdict
from dealkit.system.notes import note
from solo_sim.jobs.change_tally import VARIED
from solo_sim.pages.changes import PAIRED, section_of_changes
from solo_sim.plain.cards import SEATS
from solo_sim.plain.descriptions import PRICE_DESCRIPTIONS, VARIANT_DESCRIPTIONS
from solo_sim.plain.settlement import GAMES, Tariff, parse_tariff
from solo_sim.players.descriptions import PLAYER_DESCRIPTIONS
from solo_sim.summaries import compare
from solo_sim.summaries.figures import ALL, GameFigures, Group, figures_of
from solo_sim.summaries.saved_runs import COMPARE, SIMULATE, SavedRun

GAME_TERMS = {
    "declarer": "the player who bid or called; the declarers are that player and any partner",
    "Question": "hearts are trumps, and the holder of a called card is the secret partner",
    "Solo": "the declarer names the trumps, and plays alone",
    "Verscheih": "the game when all pass: a called partner names the trumps",
    "Large": "the game of one with both black queens: a called partner names the trumps",
}
TERMS = {
    "players": "who sits in seats 1 to 4, or the entries of a comparison",
    "field": "the three players against whom an entry is measured",
    **PLAYER_DESCRIPTIONS,
    "tariff": "the prices, in cents, where they differ from the default ones",
    **PRICE_DESCRIPTIONS,
    "held": "a what-if question: these cards are put into those seats in every deal",
    "history": "a what-if question: every game is made to start with these moves",
    "effort": "how many guesses at the other hands an expert tries",
    **VARIANT_DESCRIPTIONS,
    **SHARED_TERMS,
}


Groups = dict[str, dict[str, Estimate]]

_LEFT_OUT = (
    "The store has more deals, from lists or from runs at the same time. Their tallies may overlap"
    " these, and are left out; a CSV from --out has no such limit."
)
_EVERY_GAME: dict[str, Group] = {"All games": (ALL, ALL, ALL)}
_GAMES: dict[str, Group] = {game.title(): (game, ALL, ALL) for game in GAMES}
_TRUMPS: dict[str, Group] = {name.title(): (ALL, suit, ALL) for suit, name in SUIT_NAMES.items()}
_RAREST_LISTED = 0.01
_CENTS = Axis("Cents a deal")


def report(runs: Sequence[SavedRun]) -> str:
    sections = [
        section_of_changes(run)
        for run in runs
        if run.command == VARIED and ("picked", "yes") not in run.settings
    ]
    if tables := _by_label([run for run in runs if run.command == SIMULATE]):
        figures = {label: figures_of(run.tally, _tariff(run)) for label, run in tables.items()}
        sections.append(
            Section(
                "Games and pay",
                _tables_in_words(figures),
                [],
                _game_charts(figures),
                _listed_settings(tables),
            )
        )
    if duplicates := _by_label([run for run in runs if run.command == COMPARE]):
        shown = _duplicate_charts(duplicates)
        sections.append(
            Section(
                "Players on the same deals",
                " ".join(map(_best_in_words, duplicates.items())),
                [],
                shown,
                _listed_settings(duplicates),
            )
        )
    terms = explained((run.settings for run in runs), TERMS)
    if tables:
        terms = GAME_TERMS | terms
    return report_page("Solo", sections, terms)


def _tables_in_words(runs: Mapping[str, GameFigures]) -> str:
    shares = {
        name: {label: figures.groups[group]["frequency"] for label, figures in runs.items()}
        for name, group in _GAMES.items()
    }

    def ends(game: str) -> list[tuple[float, str]]:
        ranked = sorted((share.value or 0, label) for label, share in shares[game].items())
        return [ranked[0], ranked[-1]]

    if len(runs) == 1:
        [(label, figures)] = runs.items()
        game = max(shares, key=ends)
        wins = as_percent(figures.groups[ALL, ALL, ALL]["win_rate"])
        share = as_percent(shares[game][label])
        return (
            f"With {label}, the declarers win {wins} of the games."
            f" The {game} is played most, in {share} of the deals."
        )
    game = max(shares, key=lambda game: ends(game)[1][0] - ends(game)[0][0])
    least, most = (f"{as_percent(shares[game][label])} with {label}" for _, label in ends(game))
    return f"The tables differ most in how often the {game} is played: from {least} to {most}."


def _best_in_words(labelled: tuple[str, SavedRun]) -> str:
    label, run = labelled
    comparison = _comparison(run)
    if comparison.pairs:
        return f"{label}: {verdict(comparison.pairs)}"
    [(name, pay)] = comparison.entries
    return f"{label}, {name} gets {as_text(pay, ' cents')} a deal."


def _comparison(run: SavedRun) -> compare.Comparison:
    return compare.summarise(run.tally, run.names, dict(run.settings)["field"], _tariff(run))


def _tariff(run: SavedRun) -> Tariff:
    return parse_tariff(dict(run.settings)["tariff"])


def _by_label(runs: Sequence[SavedRun]) -> dict[str, SavedRun]:
    labelled: dict[str, SavedRun] = {}
    described = list(map(_for_label, runs))
    # A book that is adapted to a tariff has contents, of which a label need not speak.
    plain = [tuple(item for item in each if item[0] != "contents") for each in described]
    if len(set(plain)) == len(set(described)):
        described = plain
    for label, run in zip(labels(described), runs, strict=True):
        label = re.sub(", picked (yes|no)", "", label)
        if ("picked", "yes") in run.settings:
            label += ", on picked deals"
        namesakes = sum(other.partition(" #")[0] == label for other in labelled)
        labelled[f"{label} #{namesakes + 1}" if namesakes else label] = run
    return labelled


def _for_label(run: SavedRun) -> SavedSettings:
    """A comparison goes by its field, since its entries have rows of their own."""
    settings = dict(run.settings)
    names = settings.pop("players").split(",")
    if run.command == COMPARE:
        name = f"Against three of {settings.pop('field')}"
    elif len(set(names)) == 1:
        name = f"all {names[0]}"
    else:
        name = ", ".join(names)
    if "held" in settings:
        name += f", what if {settings.pop('held')}"
    if "history" in settings:
        name += f", forced to {settings.pop('history')}"
    return (("players", name), *settings.items())


def _listed_settings(runs: Mapping[str, SavedRun]) -> dict[str, dict[str, str]]:
    described = {}
    for label, run in runs.items():
        settings = {"deals": describe_span(*run.deals), **dict(run.settings)}
        if settings.get("picked") == "yes":
            settings["deals"] = (
                f"{run.deals[0]:,} that were picked, or have gaps. The figures speak of them alone."
            )
        if "held" in settings or "history" in settings:
            settings["deals"] += ". They answer a what-if question, and give no rate of the game."
        if not run.is_whole:
            settings["left out"] = _LEFT_OUT
            note(f"{label}: {_LEFT_OUT}")
        described[label] = settings
    return described


def _game_charts(runs: Mapping[str, GameFigures]) -> list[Chart]:
    def chart(title: str, sentence: str, groups: Mapping[str, Group], statistic: str) -> Chart:
        rows = {
            name: {label: figures.groups[group][statistic] for label, figures in runs.items()}
            for name, group in groups.items()
        }
        axis = {
            "frequency": per_cent("% of deals"),
            "win_rate": per_cent("% won by the declarers"),
            "declarer_pay": Axis("Cents for the declarer"),
        }[statistic]
        return Chart(title, sentence, _bars(rows, axis))

    seats = {
        f"Seat {seat}": {label: figures.seats[at] for label, figures in runs.items()}
        for at, seat in enumerate(SEATS)
    }
    games = _GAMES | _EVERY_GAME
    wins = "How often the declarers win"
    return [
        chart("Games", "How often each game is played.", _GAMES, "frequency"),
        chart("Trump suits", "How often each suit is trumps, in any game.", _TRUMPS, "frequency"),
        chart("Wins by game", f"{wins}. They are the side that has the game.", games, "win_rate"),
        chart("Wins by trump suit", f"{wins}, in any game.", _TRUMPS, "win_rate"),
        chart("Pay by game", "What the player who bid or called gets.", games, "declarer_pay"),
        Chart(
            "Seats",
            "What each seat gets, whoever declares. Seat 1 bids and leads first.",
            _bars(seats, _CENTS),
        ),
        _payouts(runs),
    ]


def _bars(groups: Groups, axis: Axis) -> str:
    """A row for each run in each group. With one run, the groups themselves are the rows."""
    if all(len(rows) == 1 for rows in groups.values()):
        groups = {"": {name: figure for name, rows in groups.items() for figure in rows.values()}}
    return charts.grouped_dots(groups, axis)


def _payouts(runs: Mapping[str, GameFigures]) -> Chart:
    series = {}
    written = {}
    for label, figures in runs.items():
        games = sum(figures.payouts.values())
        series[label] = {cents: rate(count, games) for cents, count in figures.payouts.items()}
        written[f"{label}, in % of deals"] = {
            f"{cents:,} {'cent' if abs(cents) == 1 else 'cents'}": as_text(share.scaled(100))
            for cents, share in series[label].items()
            if (share.value or 0) >= _RAREST_LISTED
        }
    return Chart(
        "Payouts",
        "How often the player who bid or called gets each sum. The list has those of 1% or more.",
        charts.stems(series, "Cents for the declarer", "% of deals"),
        written,
    )


def _duplicate_charts(runs: Mapping[str, SavedRun]) -> list[Chart]:
    pays: Groups = {}
    gaps: Groups = {}
    for label, run in runs.items():
        comparison = _comparison(run)
        pays[label] = dict(comparison.entries)
        if comparison.pairs:
            gaps[label] = {f"{pair.a} less {pair.b}": pair.difference for pair in comparison.pairs}
    every = [figure for rows in (*pays.values(), *gaps.values()) for figure in rows.values()]
    axis = _CENTS._replace(reach=every)
    sentence = "Each entry sat in every seat of the same deals."
    shown = [Chart("Pay", sentence, charts.grouped_dots(pays, axis))]
    if gaps:
        shown.append(Chart("Differences", PAIRED, charts.grouped_dots(gaps, axis)))
    return shown
