"""Hermann with cards hidden: the players, and what more time brings."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from benchmarks.findings.study import Findings, Study, cited, finished, reported, span, tidy
from benchmarks.findings.winnable import VARIANTS
from dealkit.stats.intervals import Estimate, exact
from dealkit.stats.moments import moments
from hermann_solver import api
from hermann_solver.jobs.simulate import LUCK_UNITS, mean_score
from hermann_solver.players.names import DEFAULT_EFFORT

PLAYERS = ("random", "greedy", "planner", "expert")
ONE_DEAL_IN = {"default": 1, "pile=runs": 3}
THINKERS = (("planner", DEFAULT_EFFORT), *(("expert", effort) for effort in (2, 8, DEFAULT_EFFORT)))


def study_hidden(study: Study) -> Findings:
    *quick, expert = PLAYERS
    players = []
    for variant, share in ONE_DEAL_IN.items():
        for names, deals in (
            (quick, study.sizes.planner),
            ([quick[-1], expert], study.sizes.hermann_expert),
        ):
            count, rules = max(-(-deals // share), 2), VARIANTS[variant].split()
            run = api.compare(names, reported(count), rules=rules, store=study.store)
            players.append(cited(run, count))
    tables = {"hermann_players": pd.concat(players), "hermann_effort": _by_effort(study)}
    return Findings(tables, {})


def _by_effort(study: Study) -> pd.DataFrame:
    games = {
        planner: study.once("-".join(map(str, planner)), partial(_games, study, *planner))
        for planner in THINKERS
    }
    rows = (
        (*planner, statistic, *figure)
        for planner, played in games.items()
        for statistic, figure in _figures(played, games[THINKERS[0]])
    )
    deal_numbers = span(study.sizes.hermann_expert)
    return tidy(rows, "name", "effort").assign(deal_numbers=deal_numbers, rules=VARIANTS["default"])


def _games(study: Study, player: str, effort: int) -> pd.DataFrame:
    deals = reported(study.sizes.hermann_expert)
    run = api.simulate(deals, player=player, effort=effort, remove_luck=True, store=study.store)
    rows = finished(run).rows
    return rows[["deal", "seconds"]].assign(
        score=((rows["won"] - rows["luck"]) * LUCK_UNITS).round().astype(int)
    )


def _figures(games: pd.DataFrame, planners: pd.DataFrame) -> Iterator[tuple[str, Estimate]]:
    for name, scores in ("win_rate", games["score"]), ("gain", games["score"] - planners["score"]):
        yield name, mean_score(*moments(scores.to_numpy()), unfinished=0)
    yield "time", exact(games["seconds"].sum() / planners["seconds"].sum(), len(games))
