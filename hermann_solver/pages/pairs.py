"""A report's tests of each pair of runs, on the deals that both have."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

import numpy as np

from dealkit.pages.rendering import Table
from dealkit.stats.control_variates import control_of_difference
from dealkit.stats.paired import RESULTS, PairedWins, cross_table
from dealkit.stats.significance import LEVEL
from dealkit.stats.verdicts import Pair, corrected, verdict
from hermann_solver.summaries.measures import WINNABLE, WINS, WINS_LESS_LUCK
from hermann_solver.summaries.saved_runs import Deal, Played, Solved, common_budget, luck_products

T = TypeVar("T")

_HEADER = ["A against B", "Deals", "Only A", "Only B", "Both", "p", "Better"]
_EXPLANATION = (
    "Who won the deals that both had. p is the chance that two equals would differ at least so"
    " much ({test}, with Holm's correction). An unknown result counts against whichever leads."
    f" Which is better stays open unless p is below {LEVEL}."
)
_PLAIN_TEST, _TEST_WITHOUT_LUCK = "McNemar's exact test", "with the luck taken out"


class PairedTests(NamedTuple):
    tables: list[Table]
    verdict: str


class _Match(NamedTuple):
    pair: Pair
    wins: PairedWins
    condition: str = ""


def solver_tests(
    solvers: Mapping[str, Mapping[Deal, Solved]], rules: Mapping[str, str]
) -> PairedTests:
    """Under the same rules, two solvers meet at the largest budget that both have had.

    Between rules the question is what can be won, and a spent budget leaves that unknown.
    """
    budgets = {label: common_budget(searches.values()) for label, searches in solvers.items()}
    matches = []
    for a, b in combinations(solvers, 2):
        ours, theirs = _shared(solvers[a], solvers[b])
        if rules[a] == rules[b]:
            budget = min(budgets[a], budgets[b])
            wins = _paired_wins(ours, theirs, _success_within(budget))
            matches.append(_Match(wins.tested(a, b, WINS), wins, f", at budget {budget:,}"))
        else:
            wins = _paired_wins(ours, theirs, lambda search: search.result)
            matches.append(_Match(wins.tested(a, b, WINNABLE), wins))
    return _tests(matches, _PLAIN_TEST)


def player_tests(players: Mapping[str, Mapping[Deal, Played]], without_luck: bool) -> PairedTests:
    matches = []
    for a, b in combinations(players, 2):
        ours, theirs = _shared(players[a], players[b])
        wins = _paired_wins(ours, theirs, lambda game: game.result)
        if without_luck and wins.deals:
            control = control_of_difference(luck_products(ours, theirs))
            matches.append(_Match(wins.tested(a, b, WINS_LESS_LUCK, control), wins))
        else:
            matches.append(_Match(wins.tested(a, b, WINS), wins))
    return _tests(matches, _TEST_WITHOUT_LUCK if without_luck else _PLAIN_TEST)


def _shared(a: Mapping[Deal, T], b: Mapping[Deal, T]) -> tuple[list[T], list[T]]:
    deals = a.keys() & b.keys()
    return [a[deal] for deal in deals], [b[deal] for deal in deals]


def _success_within(budget: int) -> Callable[[Solved], str]:
    def result(search: Solved) -> str:
        if search.result == "unknown" and not search.ran_out:
            return "unknown"
        return "won" if search.result_within(budget) == "won" else "lost"

    return result


def _paired_wins(a: Sequence[T], b: Sequence[T], result_of: Callable[[T], str]) -> PairedWins:
    codes = (np.array([RESULTS.index(result_of(row)) for row in rows]) for rows in (a, b))
    return PairedWins.of(cross_table(*codes))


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
