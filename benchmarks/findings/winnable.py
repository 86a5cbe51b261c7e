"""Hermann with every card known: the rate, each rule's worth, and the solvers."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.findings import losses
from benchmarks.findings.study import Findings, Study, cited, finished, reported
from dealkit.batch.export import open_rows_file
from dealkit.batch.results import Results
from dealkit.files.drafts import Draft
from dealkit.stats.paired import RESULTS
from dealkit.variants import format_assignments
from hermann_solver import api
from hermann_solver.pages.figures import settled_by_budget
from hermann_solver.plain import position
from hermann_solver.plain.position import EVERY_RULES, Rules
from hermann_solver.solving.names import SOLVERS
from hermann_solver.summaries.saved_rows import SearchRows

LOST_DEALS = "hermann_lost.parquet"
ANY_TIME = "deal=any-time"


def _variant_name(rules: Rules) -> str:
    """What sets these rules apart from the default ones."""
    changed = {name: value for name, value in rules._asdict().items() if value not in Rules()}
    return format_assignments(changed) or "default"


# Each combination of variants in full, by its name.
VARIANTS = {_variant_name(rules): format_assignments(rules._asdict()) for rules in EVERY_RULES}


def study_winnable(study: Study) -> Findings:
    sizes = study.sizes
    deals, paired = reported(sizes.winnable), reported(sizes.variants)
    long_run = _solved(study, deals, VARIANTS["default"], sizes.budget)
    _write_lost_deals(long_run, study.out / LOST_DEALS)

    runs = {
        rules: _solved(study, paired, rules, sizes.variants_budget) for rules in VARIANTS.values()
    }
    variants = [cited(run, paired) for run in runs.values()]
    variants += [_worth_of(study, paired, rule) for rule in position.VARIANTS]
    any_time = _solved(study, paired, VARIANTS[ANY_TIME], sizes.any_time_budget)
    longest_runs = runs | {VARIANTS["default"]: long_run, VARIANTS[ANY_TIME]: any_time}
    names = [name for name in SOLVERS if name != "unpruned"]  # which is a check, and no rival
    budget = sizes.solvers_budget
    solvers = api.compare(names, reported(sizes.solvers), budget=budget, store=study.store)
    odds = losses.odds_by_first_deal(long_run.rows[sizes.explored :])
    tables = {
        "hermann_winnable": cited(long_run, deals),
        "hermann_variants": pd.concat(variants),
        "hermann_any_time": cited(any_time, paired),
        "hermann_unsolved": pd.concat(map(_unknown_deals, longest_runs.values())),
        "hermann_losses": cited(long_run, deals, losses.by_layout(long_run.rows)),
        "hermann_odds": cited(long_run, deals[sizes.explored :], odds),
        "hermann_unpruned": _second_opinion(study, long_run.rows[: sizes.unpruned]),
        "hermann_solvers": cited(solvers, reported(sizes.solvers)),
    }
    return Findings(tables, {"hermann_solvers": _solvers_chart(solvers.rows.assign(budget=budget))})


def _solved(study: Study, deals: range, rules: str, budget: int | None) -> Results:
    return finished(api.solve(deals, budget=budget, rules=rules.split(), store=study.store))


def _worth_of(study: Study, deals: range, rule: str) -> pd.DataFrame:
    """Its other value's differences from the default rules. The store has both runs already."""
    vary = {rule: position.VARIANTS[rule]}
    run = api.solve(deals, budget=study.sizes.variants_budget, vary=vary, store=study.store)
    differences = ["winnable_difference", "rescued", "spoilt"]
    return cited(run, deals, run.summary[run.summary["statistic"].isin(differences)])


def _write_lost_deals(run: Results, path: Path) -> None:
    """With any unknown ones, so that every deal which the file leaves out was won."""
    not_won = run.rows.loc[run.rows["result"] != "won", ["deal", "result", "positions"]]
    with Draft(path) as draft:
        file = open_rows_file(draft, {**run.settings, "picked": True})
        file.append(not_won)
        file.close()
        draft.finish()


def _unknown_deals(run: Results) -> pd.DataFrame:
    unknown = run.rows.loc[run.rows["result"] == "unknown", ["deal"]]
    return cited(run, reported(len(run.rows)), unknown)


def _second_opinion(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    lost = rows["deal"][rows["result"] == "lost"].tolist()
    budget = study.sizes.unpruned_budget
    run = api.solve(lost, solver="unpruned", budget=budget, store=study.store)
    return cited(run, reported(len(rows)), run.summary[run.summary["statistic"] != "winnable"])


def _solvers_chart(searches: pd.DataFrame) -> str:
    solvers = {
        str(name): SearchRows.untimed(
            deals=rows["deal"].to_numpy(np.int64),
            results=pd.Categorical(rows["result"], RESULTS).codes,
            positions=rows["positions"].to_numpy(np.int64),
            lengths=rows["length"].to_numpy(np.int64),
            budgets=rows["budget"].to_numpy(np.int64),
        )
        for name, rows in searches.groupby("name", sort=False)
    }
    return settled_by_budget(solvers).svg
