"""Hermann with cards hidden: the players, and what more time brings."""

import pandas as pd

from benchmarks.findings.study import Findings, Study, cited, finished, reported
from benchmarks.findings.winnable import VARIANTS
from hermann_solver import api

QUICK_PLAYERS = ("random", "greedy", "points")
THINKERS = ("planner", "expert@2", "expert")
VARIANT = "pile=runs"  # which the quick players and `planner` play too


def study_hidden(study: Study) -> Findings:
    sizes, others = study.sizes, VARIANTS[VARIANT].split()
    few, many = reported(sizes.thinkers), reported(sizes.quick_players)
    thinkers = finished(api.compare(THINKERS, few, remove_luck=True, store=study.store))
    runs = (
        cited(api.compare(names, deals, rules=rules, store=study.store), deals)
        for names, deals, rules in (
            (QUICK_PLAYERS, many, []),
            ([*QUICK_PLAYERS, "planner"], few, others),
        )
    )
    effort = cited(thinkers, few, thinkers.summary)
    return Findings({"hermann_players": pd.concat(runs), "hermann_effort": effort}, {})
