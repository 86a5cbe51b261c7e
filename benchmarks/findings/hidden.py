"""Hermann with cards hidden: the players, and what more time brings."""

from collections.abc import Sequence

import pandas as pd

from benchmarks.findings.study import Findings, Study, cited, reported
from benchmarks.findings.winnable import VARIANTS
from hermann_solver import api

QUICK_PLAYERS = ("random", "greedy", "points")
THINKERS = ("planner", "expert")
EFFORTS = ("planner", "expert@2", "expert")
VARIANT = "pile=runs"  # which the quick players and `planner` play too


def study_hidden(study: Study) -> Findings:
    runs = [
        _compared(study, QUICK_PLAYERS, study.sizes.quick_players, "default"),
        _compared(study, THINKERS, study.sizes.thinkers, "default"),
        _compared(study, [*QUICK_PLAYERS, "planner"], study.sizes.few, VARIANT),
    ]
    return Findings({"hermann_players": pd.concat(runs)}, {})


def study_effort(study: Study) -> Findings:
    deals = reported(study.sizes.few)
    run = api.compare(EFFORTS, deals, remove_luck=True, store=study.store)
    return Findings({"hermann_effort": cited(run, deals, run.summary)}, {})


def _compared(study: Study, names: Sequence[str], count: int, variant: str) -> pd.DataFrame:
    deals = reported(count)
    run = api.compare(names, deals, rules=VARIANTS[variant].split(), store=study.store)
    return cited(run, deals)
