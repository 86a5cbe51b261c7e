"""A few fixed deals. A test pins their count of positions, so no search changes by accident."""

from hermann_solver.plain.position import Rules
from hermann_solver.solving.names import SOLVERS, Solver
from hermann_solver.solving.solve import Method, NumberedDeal, solve

BUDGET = 300_000
DEALS = [
    *((deal, Rules()) for deal in (1, 2, 3, 11, 14, 21, 224)),
    (4, Rules(deal="any-time")),
    (5, Rules(pile="runs")),
    (6, Rules(kings="any")),
]


def run_bench() -> dict[str, tuple[int, float]]:
    """Each solver's positions and seconds."""
    totals = {}
    for name in SOLVERS:
        verdicts = [solve(NumberedDeal(*deal), Method(Solver(name), BUDGET)) for deal in DEALS]
        positions = sum(verdict.positions for verdict in verdicts)
        seconds = sum(verdict.seconds for verdict in verdicts)
        totals[name] = positions, seconds
    return totals
