"""The solver's guide."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from hermann_solver.evaluation.guide import Guide, read_guide

FOLDER = Path(__file__).parent


class NarrowParameters(NamedTuple):
    """How a narrow search spends its effort. guide.toml explains the fields."""

    trust: int
    trust_at_deal: int
    patience: int
    margin: int
    arrivals: int
    leftovers: int
    rounds_to_leftovers: int
    endings: int
    ending_positions: int


SolverGuide = Guide[NarrowParameters]


@cache
def solver_guide() -> SolverGuide:
    return read_guide(FOLDER, NarrowParameters)
