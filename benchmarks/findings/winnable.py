"""The runs and charts of Hermann."""

import pandas as pd

from benchmarks.findings.study import Study, Tables, cited, pick, reported
from dealkit.pages import charts
from dealkit.variants import format_assignments
from hermann_solver import api
from hermann_solver.pages.charts import settled_by_budget
from hermann_solver.pages.runs import Solved
from hermann_solver.plain.position import EVERY_RULES, Rules
from hermann_solver.players.names import BUILT_IN
from hermann_solver.solving.names import SOLVERS

# Each combination of variants in full, by what sets it apart from the default rules.
VARIANTS = {
    " ".join(f"{name}={value}" for name, value in rules._asdict().items() if value not in Rules())
    or "default": format_assignments(rules._asdict())
    for rules in EVERY_RULES
}
HIDDEN_VARIANTS = ("default", "pile=runs")


def study_hermann(study: Study) -> tuple[Tables, dict[str, str]]:
    sizes, winnable, unsolved, players = study.sizes, [], [], []
    for name, rules in VARIANTS.items():
        count = sizes.default_rules if name == "default" else sizes.variants
        run = api.solve(
            reported(count), budget=sizes.budget, rules=rules.split(), store=study.store
        )
        winnable.append(cited(run, count))
        not_won = run.rows.loc[run.rows["result"] != "won", ["deal", "result", "positions"]]
        unsolved.append(cited(run, count, not_won))
    for name in HIDDEN_VARIANTS:
        rules = VARIANTS[name]
        count = sizes.hidden if name == "default" else max(sizes.hidden // 10, 2)
        run = api.compare(BUILT_IN, reported(count), rules=rules.split(), store=study.store)
        players.append(cited(run, count))
    budget = sizes.solvers_budget
    names = [name for name in SOLVERS if name != "unpruned"]  # which is a check, and no rival
    solvers = api.compare(names, reported(sizes.variants), budget=budget, store=study.store)
    tables = {
        "hermann_winnable": pd.concat(winnable),
        "hermann_unsolved": pd.concat(unsolved),
        "hermann_players": pd.concat(players),
        "hermann_solvers": cited(solvers, sizes.variants),
    }
    return tables, _charts(tables, solvers.rows.assign(budget=budget))


def _charts(tables: Tables, searches: pd.DataFrame) -> dict[str, str]:
    rates = {"Every card known": pick(tables["hermann_winnable"], "winnable")}
    for player in reversed(BUILT_IN):
        rates[f"Hidden: {player}"] = pick(tables["hermann_players"], "win_rate", name=player)
    solvers = {
        str(name): [Solved(*row) for row in rows[list(Solved._fields)].to_numpy()]
        for name, rows in searches.groupby("name", sort=False)
    }
    return {
        "hermann": charts.dots(rates, "% of Hermann's deals won", 100, bars=True),
        "hermann_solvers": settled_by_budget(solvers).svg,
    }
