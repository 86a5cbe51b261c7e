"""The report's tables: how many deals were won and lost, and whether two runs really differ."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import combinations

from dealkit.pages.rendering import Table
from dealkit.stats.significance import holm, mcnemar
from hermann_solver.pages.runs import Deal, Piled, Solved, common_budget
from hermann_solver.plain.position import PACK

Wins = Mapping[Deal, bool]  # of the deals that were not interrupted

_COUNTS = ("Deals", "Won", "Lost", "Unknown")
_SIGNIFICANT = 0.05


def solver_counts(
    solvers: Mapping[str, Mapping[Deal, Solved]], budgets: Mapping[str, Collection[int]]
) -> Table:
    """A row for each budget that a solver was given."""
    rows, has_gaps = [], False
    for label, searches in solvers.items():
        for budget in sorted(budgets[label]):
            results = Counter(row.result_within(budget) for row in searches.values())
            rows.append([label, f"{budget:,}", *_counts(results)])
            if short := sum(row.ran_out and row.budget < budget for row in searches.values()):
                rows[-1][-1] += f" ({short:,})"
                has_gaps = True
    sentence = "A win was replayed, and a loss proved. The budget ran out on the unknown deals."
    sentence += " In brackets are those that have had only a smaller one." * has_gaps
    return Table("Deals won, lost and unknown", sentence, ["Solver", "Budget", *_COUNTS], rows)


def player_counts(players: Mapping[str, Mapping[Deal, Piled]]) -> Table:
    names = {len(PACK): "won", None: "unknown"}
    rows = [
        [label, *_counts(Counter(names.get(piled, "lost") for piled in games.values()))]
        for label, games in players.items()
    ]
    sentence = "A game is unknown if it was interrupted."
    return Table("Games won, lost and unknown", sentence, ["Player", *_COUNTS], rows)


def _counts(results: Counter[str]) -> list[str]:
    return [
        f"{n:,}" for n in (results.total(), results["won"], results["lost"], results["unknown"])
    ]


def solver_tests(solvers: Mapping[str, Mapping[Deal, Solved]]) -> list[Table]:
    """Each pair is held to the largest budget that both have had."""
    budgets = {label: common_budget(searches.values()) for label, searches in solvers.items()}

    def wins(label: str, budget: int) -> dict[Deal, bool]:
        return {
            deal: row.result_within(budget) == "won"
            for deal, row in solvers[label].items()
            if row.result != "unknown" or row.ran_out
        }

    pairs = {}
    for a, b in combinations(solvers, 2):
        budget = min(budgets[a], budgets[b])
        pairs[f"{a} against {b}, at budget {budget:,}"] = wins(a, budget), wins(b, budget)
    return _paired_tests(pairs)


def player_tests(players: Mapping[str, Mapping[Deal, Piled]]) -> list[Table]:
    wins = {
        label: {deal: piled == len(PACK) for deal, piled in games.items() if piled is not None}
        for label, games in players.items()
    }
    return _paired_tests({f"{a} against {b}": (wins[a], wins[b]) for a, b in combinations(wins, 2)})


def _paired_tests(pairs: Mapping[str, tuple[Wins, Wins]]) -> list[Table]:
    """No table, unless two runs have finished some of the same deals."""
    counts = {
        label: Counter((a[deal], b[deal]) for deal in shared)
        for label, (a, b) in pairs.items()
        if (shared := a.keys() & b.keys())
    }
    p_values = holm([mcnemar(won[True, False], won[False, True]) for won in counts.values()])
    rows = []
    for (label, won), p in zip(counts.items(), p_values, strict=True):
        only_a, only_b = won[True, False], won[False, True]
        better = "open" if p >= _SIGNIFICANT else "A" if only_a > only_b else "B"
        deals = (f"{n:,}" for n in (won.total(), only_a, only_b, won[True, True]))
        rows.append([label, *deals, f"{p:.2g}", better])
    sentence = (
        "Who won the deals that both had. p is the chance that two equals would differ at least so"
        " much (McNemar's exact test, with Holm's correction). Which is better stays open unless p"
        f" is below {_SIGNIFICANT}."
    )
    header = ["A against B", "Deals", "Only A", "Only B", "Both", "p", "Better"]
    return [Table("Paired tests", sentence, header, rows)] if rows else []
