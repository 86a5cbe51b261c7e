"""Hermann's batch commands for notebooks. `rules` is a list such as `["pile=runs"]`."""

from collections.abc import Sequence
from typing import Unpack

from dealkit.batch.frames import (
    Deals,
    Execution,
    Results,
    checked_seed,
    run_for_frames,
    several,
    whole,
)
from hermann_solver.jobs.compare import compare_job
from hermann_solver.jobs.player_entry import PlayerEntry
from hermann_solver.jobs.simulate import SimulateJob
from hermann_solver.jobs.solve import SolveJob
from hermann_solver.jobs.solver_entry import SolverEntry
from hermann_solver.plain.position import Rules
from hermann_solver.players.names import DEFAULT_EFFORT, LARGEST_EFFORT, parse_player
from hermann_solver.solving.names import DEFAULT_BUDGET, LARGEST_BUDGET, SOLVERS, parse_solver
from hermann_solver.solving.solve import Method


def solve(
    deals: Deals,
    *,
    solver: str = SOLVERS[0],
    budget: float = DEFAULT_BUDGET,
    shorten: bool = False,
    rules: Sequence[str] = (),
    seed: int = 0,
    moves: bool = False,
    **execution: Unpack[Execution],
) -> Results:
    method = Method(
        parse_solver(solver), whole(budget, LARGEST_BUDGET), checked_seed(seed), shorten
    )
    entry = SolverEntry(Rules.parse(several(rules)), method)
    return run_for_frames(SolveJob([entry], moves), deals, **execution)


def simulate(
    deals: Deals,
    *,
    player: str = "planner",
    effort: int = DEFAULT_EFFORT,
    rules: Sequence[str] = (),
    seed: int = 0,
    moves: bool = False,
    **execution: Unpack[Execution],
) -> Results:
    entry = PlayerEntry(
        Rules.parse(several(rules)),
        parse_player(player),
        whole(effort, LARGEST_EFFORT),
        checked_seed(seed),
    )
    return run_for_frames(SimulateJob([entry], moves), deals, **execution)


def compare(
    names: Sequence[str],
    deals: Deals,
    *,
    budget: float = DEFAULT_BUDGET,
    shorten: bool = False,
    effort: int = DEFAULT_EFFORT,
    rules: Sequence[str] = (),
    seed: int = 0,
    moves: bool = False,
    **execution: Unpack[Execution],
) -> Results:
    limits = whole(budget, LARGEST_BUDGET), whole(effort, LARGEST_EFFORT)
    job = compare_job(
        several(names), Rules.parse(several(rules)), *limits, shorten, checked_seed(seed), moves
    )
    return run_for_frames(job, deals, **execution)
