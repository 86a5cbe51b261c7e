"""The weights, network and parameters by which the planner and the expert judge positions."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from hermann_solver.evaluation.guide import Guide, read_guide

FOLDER = Path(__file__).parent


class PlannerParameters(NamedTuple):
    """How plans are weighed. guide.toml explains the fields."""

    trust: int
    deal: int
    plan_step: int
    search_step: int


PlayerGuide = Guide[PlannerParameters]


@cache
def player_guide() -> PlayerGuide:
    return read_guide(FOLDER, PlannerParameters)
