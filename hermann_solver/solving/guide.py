"""The *guide* is all that is learned or tuned for the solver: guide.npz and guide.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dealkit.nn.network import Network, read_network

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


@dataclass(frozen=True)
class SolverGuide:
    network: Network
    weights: Mapping[str, int]  # of the hand-made cost
    parameters: NarrowParameters


def read_guide(folder: Path) -> SolverGuide:
    numbers = tomllib.loads((folder / "guide.toml").read_text(encoding="utf-8"))
    parameters = NarrowParameters(**numbers["parameters"])
    return SolverGuide(read_network(folder / "guide.npz"), numbers["weights"], parameters)


@cache
def solver_guide() -> SolverGuide:
    return read_guide(FOLDER)
