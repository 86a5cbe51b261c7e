"""Hermann with cards hidden: the players, and what more time brings."""

import pandas as pd

from benchmarks.findings.study import Findings, Study, cited, finished, reported
from benchmarks.findings.winnable import VARIANTS
from hermann_solver import api

QUICK_PLAYERS = ("random", "greedy", "points")
THINKERS = ("planner", "expert@2", "expert")
VARIANT = "pile=runs"  # which the quick players and `planner` play too


def study_hidden(study: Study) -> Findings:
    sizes = study.sizes
    variant = VARIANTS[VARIANT].split()
    few, many = reported(sizes.thinkers), reported(sizes.quick_players)
    thinkers = finished(api.compare(THINKERS, few, remove_luck=True, store=study.store))
    quick = cited(api.compare(QUICK_PLAYERS, many, store=study.store), many)
    names = [*QUICK_PLAYERS, "planner"]
    in_variant = cited(api.compare(names, few, rules=variant, store=study.store), few)
    effort = cited(thinkers, few, thinkers.summary)
    return Findings(
        {"hermann_players": pd.concat([quick, in_variant]), "hermann_effort": effort}, {}
    )
