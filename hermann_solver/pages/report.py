"""The page of tables and charts for Hermann."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Generic, NamedTuple

from dealkit.batch.saved_runs import SavedSettings
from dealkit.jit.arrays import Integers
from dealkit.pages.rendering import Section, report_page
from dealkit.pages.run_labels import describe_span, labels
from dealkit.pages.terms import SHARED_TERMS, explained
from dealkit.stats.intervals import Estimate
from hermann_solver.pages import figures
from hermann_solver.pages.figures import (
    cards_piled,
    games_won,
    settled_by_budget,
    solution_lengths,
    winnable,
)
from hermann_solver.pages.pairs import player_tests, solver_tests
from hermann_solver.plain.descriptions import VARIANT_DESCRIPTIONS
from hermann_solver.plain.position import Rules
from hermann_solver.players.descriptions import PLAYER_DESCRIPTIONS
from hermann_solver.solving.descriptions import SOLVER_DESCRIPTIONS
from hermann_solver.summaries.best_known import best_known_rate
from hermann_solver.summaries.merging import R, Run
from hermann_solver.summaries.saved_rows import SearchRows
from hermann_solver.summaries.saved_runs import Runs

TERMS = {
    "solver": "a program that sees every card",
    **SOLVER_DESCRIPTIONS,
    "player": "a program that sees only what a person at the table would",
    **PLAYER_DESCRIPTIONS,
    "budget": "the most positions, or layouts of the cards, that a solver may look at in one deal",
    "shorten": "whether each solution was made shorter afterwards",
    "weights": "your own weights for the hand-made evaluation",
    "effort": "how many guesses at the hidden cards the expert tries",
    "luck": "how much the cards that came up helped a player; taking it out narrows the interval",
    **VARIANT_DESCRIPTIONS,
    **SHARED_TERMS,
}

_PICKED = "Deals that were picked, or stand alone, are counted by themselves and give no rate."


def report(runs: Runs) -> str:
    sections = [*_solver_sections(runs), *_player_sections(runs)]
    with_budgets = [(*run, ("budget", "")) for run in runs.solvers]  # so that it is explained too
    with_luck = [
        (*run, ("luck", "")) if games.unpicked.has_luck else run
        for run, games in runs.players.items()
    ]
    return report_page("Hermann", sections, explained([*with_budgets, *with_luck], TERMS))


def _solver_sections(runs: Runs) -> Iterator[Section]:
    given = {run: runs.budgets[run] - {0} or {0} for run in runs.solvers}  # 0 is for interrupted
    are_alike = len(set(map(frozenset, given.values()))) == 1
    for named, searches, settings, is_picked in _groups(runs.solvers):
        budgets = {label: given[run] for label, run in named.items()}
        counts = figures.solver_counts(searches, budgets)
        solvers = {}
        for label, rows in searches.items():
            settings[label]["budget"] = " and ".join(f"{n:,}" for n in sorted(budgets[label]))
            full = label if are_alike else f"{label}, budget {max(budgets[label]):,}"
            solvers[full] = rows
        shown = [settled_by_budget(solvers), *solution_lengths(solvers)]
        if is_picked:
            yield Section("Picked deals, with every card known", _PICKED, [counts], shown, settings)
        else:
            rules = {label: dict(run)["rules"] for label, run in named.items()}
            tests, verdict = solver_tests(searches, rules)
            chart, rates = winnable(_best_known(runs))
            yield Section(
                "With every card known",
                rates + verdict,
                [counts, *tests],
                [chart, *shown],
                settings,
            )


def _best_known(runs: Runs) -> dict[str, Estimate]:
    """A winnable rate for each set of rules, by the variants in which they differ."""
    by_rules = defaultdict[Rules, list[Run[SearchRows]]](list)
    for settings in sorted(runs.solvers):
        by_rules[Rules.parse(dict(settings)["rules"].split())].append(runs.solvers[settings])
    rated = [rules for rules, alike in by_rules.items() if any(run.unpicked for run in alike)]
    differing = [name for name in Rules._fields if len({getattr(r, name) for r in rated}) > 1]
    rates = {}
    for rules in rated:
        label = " ".join(f"{name}={getattr(rules, name)}" for name in differing)
        rates[label or "Best known"] = best_known_rate(by_rules[rules])
    return rates


def _player_sections(runs: Runs) -> Iterator[Section]:
    for _, games, settings, is_picked in _groups(runs.players):
        counts = figures.player_counts(games)
        if is_picked:
            yield Section("Picked deals, with cards hidden", _PICKED, [counts], [], settings)
            continue
        lucky = {label: played for label, played in games.items() if played.has_luck}
        chart, rates = games_won(games, without_luck=False)
        shown = [chart, cards_piled(games)]
        # Figures that stand side by side come from one estimator.
        all_have_luck = len(lucky) == len(games)
        if lucky:
            chart, adjusted_rates = games_won(lucky, without_luck=True)
            shown.insert(1, chart)
            if all_have_luck:
                rates = adjusted_rates
        tests, verdict = player_tests(games, without_luck=all_have_luck)
        yield Section("With cards hidden", rates + verdict, [counts, *tests], shown, settings)


class _Group(NamedTuple, Generic[R]):
    """All by the runs' labels."""

    runs: dict[str, SavedSettings]
    results: dict[str, R]
    settings: dict[str, dict[str, str]]
    is_picked: bool


def _groups(runs: Mapping[SavedSettings, Run[R]]) -> Iterator[_Group[R]]:
    """The unpicked deals, and then the picked ones."""
    ordered = sorted(runs)
    for is_picked in False, True:
        group: _Group[R] = _Group({}, {}, {}, is_picked)
        for label, run in zip(labels(ordered), ordered, strict=True):
            if rows := runs[run].picked if is_picked else runs[run].unpicked:
                group.runs[label] = run
                group.results[label] = rows
                group.settings[label] = {"deals": _described(rows.deals, is_picked)} | dict(run)
        if group.runs:
            yield group


def _described(deals: Integers, is_picked: bool) -> str:
    if is_picked:
        return f"{len(deals):,}, which were picked or have gaps, and so count in no rate"
    return describe_span(len(deals), deals[0], deals[-1])
