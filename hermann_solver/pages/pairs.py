"""A report's tests of each pair of runs, on the deals that both have."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.pages.rendering import Table
from dealkit.stats.control_variates import control_of_difference
from dealkit.stats.formatting import format_estimate
from dealkit.stats.paired import LOST, UNKNOWN, WON, PairedWins, cross_table
from dealkit.stats.ratios import PairedEfforts
from dealkit.stats.significance import LEVEL
from dealkit.stats.verdicts import Pair, corrected, verdict
from hermann_solver.jobs.columns import TIMING
from hermann_solver.jobs.tallies import paired_efforts
from hermann_solver.summaries.measures import (
    POSITIONS,
    SOLVERS_WINS,
    WINNABLE,
    WINS,
    WINS_LESS_LUCK,
    effort_verdicts,
)
from hermann_solver.summaries.merging import R
from hermann_solver.summaries.saved_rows import GameRows, SearchRows, luck_products

_HEADER = ["A against B", "Deals", "Only A", "Only B", "Both", "p", "Better"]
_EXPLANATION = (
    "Who won the deals that both had. p is the chance that two equals would differ at least so"
    " much ({test}, with Holm's correction). An unknown result counts against whichever leads."
    f" Which is better stays open unless p is below {LEVEL}."
)
_EFFORT_HEADER = ["A against B", "Both settled", "Positions, A / B", "Time, A / B"]
_EFFORT_EXPLANATION = (
    "Geometric means on the deals that both settled. Times count only if one comparison has"
    " both. Its file cannot show which it took from a store, so no verdict here rests on times."
)
_PLAIN_TEST, _TEST_WITHOUT_LUCK = "McNemar's exact test", "with the luck taken out"


class PairedTests(NamedTuple):
    tables: list[Table]
    verdict: str


class _Match(NamedTuple):
    pair: Pair
    wins: PairedWins
    condition: str = ""


class _Race(NamedTuple):
    a: str
    b: str
    positions: PairedEfforts
    seconds: PairedEfforts


def solver_tests(solvers: Mapping[str, SearchRows], rules: Mapping[str, str]) -> PairedTests:
    """Under the same rules, two solvers meet at the largest budget that both have had.

    Between rules the question is what can be won, and a spent budget leaves that unknown.
    """
    budgets = {label: searches.common_budget() for label, searches in solvers.items()}
    matches, races = [], []
    for a, b in combinations(solvers, 2):
        ours, theirs = _shared(solvers[a], solvers[b])
        if rules[a] == rules[b]:
            budget = min(budgets[a], budgets[b])
            wins = _paired_wins(_success_within(ours, budget), _success_within(theirs, budget))
            matches.append(_Match(wins.tested(a, b, SOLVERS_WINS), wins, f", at budget {budget:,}"))
            races.append(_Race(a, b, *_efforts(ours, theirs, budget)))
        else:
            wins = _paired_wins(ours.results, theirs.results)
            matches.append(_Match(wins.tested(a, b, WINNABLE), wins))
    of_wins, of_effort = _tests(matches, _PLAIN_TEST), _effort_tests(races)
    return PairedTests(of_wins.tables + of_effort.tables, of_wins.verdict + of_effort.verdict)


def player_tests(players: Mapping[str, GameRows], without_luck: bool) -> PairedTests:
    matches = []
    for a, b in combinations(players, 2):
        ours, theirs = _shared(players[a], players[b])
        wins = _paired_wins(ours.results, theirs.results)
        if without_luck and wins.deals:
            control = control_of_difference(luck_products(ours, theirs))
            matches.append(_Match(wins.tested(a, b, WINS_LESS_LUCK, control), wins))
        else:
            matches.append(_Match(wins.tested(a, b, WINS), wins))
    return _tests(matches, _TEST_WITHOUT_LUCK if without_luck else _PLAIN_TEST)


def _shared(a: R, b: R) -> tuple[R, R]:
    _, in_a, in_b = np.intersect1d(a.deals, b.deals, assume_unique=True, return_indices=True)
    return a.only(in_a), b.only(in_b)


def _success_within(searches: SearchRows, budget: int) -> Integers:
    is_won = searches.results_within(budget) == WON
    return np.select([searches.is_interrupted, is_won], [UNKNOWN, WON], LOST)


def _efforts(a: SearchRows, b: SearchRows, budget: int) -> list[PairedEfforts]:
    settled = (a.results_within(budget) != UNKNOWN) & (b.results_within(budget) != UNKNOWN)
    efforts_of_a, efforts_of_b = (
        {"positions": rows.positions, "seconds": rows.seconds, TIMING: rows.timings}
        for rows in (a, b)
    )
    return paired_efforts(efforts_of_a, efforts_of_b, settled)


def _effort_tests(races: Sequence[_Race]) -> PairedTests:
    races = [race for race in races if race.positions.n]
    if not races:
        return PairedTests([], "")
    rows = []
    for a, b, positions, seconds in races:
        ratios = (format_estimate(efforts.ratio()) for efforts in (positions, seconds))
        rows.append([f"{a} against {b}", f"{positions.n:,}", *ratios])
    pairs = corrected([race.positions.tested(race.a, race.b, POSITIONS) for race in races])
    table = Table("Effort", _EFFORT_EXPLANATION, _EFFORT_HEADER, rows)
    return PairedTests([table], "".join(f" {words}" for words in effort_verdicts(pairs)))


def _paired_wins(results_of_a: Integers, results_of_b: Integers) -> PairedWins:
    return PairedWins.of(cross_table(results_of_a, results_of_b))


def _tests(matches: Sequence[_Match], test: str) -> PairedTests:
    matches = [match for match in matches if match.wins.deals]
    if not matches:
        return PairedTests([], "")
    pairs = corrected([match.pair for match in matches])
    rows = []
    for pair, (_, wins, condition) in zip(pairs, matches, strict=True):
        counts = (f"{count:,}" for count in (wins.deals, wins.only_a, wins.only_b, wins.both))
        p = "< 0.001" if pair.p < 0.001 else f"{pair.p:.2g}"
        rows.append([f"{pair.a} against {pair.b}{condition}", *counts, p, pair.winner or "open"])
    table = Table("Paired tests", _EXPLANATION.format(test=test), _HEADER, rows)
    return PairedTests([table], f" {verdict(pairs)}")
