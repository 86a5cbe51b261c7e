"""The solver and the budget where a user names none."""

from hermann_solver.plain.position import Rules
from hermann_solver.solving.names import Solver

DEFAULT_SOLVER = "portfolio"
# By the rule `deal`. Under any-time, a rare deal is too hard to be worth waiting for.
PORTFOLIOS_BUDGETS = {"stuck": 10**10, "any-time": 10**7}
OTHER_SOLVERS_BUDGET = 10**6


def default_budget(solver: Solver, rules: Rules) -> int:
    if solver.kind == "portfolio":
        return PORTFOLIOS_BUDGETS[rules.deal]
    return OTHER_SOLVERS_BUDGET
