"""The *guide* is all that is learned or tuned for the solver: guide.npz and guide.toml."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dealkit.nn.network import Network, decode_network

_NUMBERS = Path(__file__).with_suffix(".toml")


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


def parse_guide(network: Network, text: str) -> SolverGuide:
    numbers = tomllib.loads(text)
    return SolverGuide(network, numbers["weights"], NarrowParameters(**numbers["parameters"]))


def format_numbers(guide: SolverGuide) -> str:
    """The text of guide.toml, with its comments, for this guide."""
    text = _NUMBERS.read_text(encoding="utf-8")
    for name, value in {**guide.parameters._asdict(), **guide.weights}.items():
        text = re.sub(rf"(?m)^{name} = -?\d+", f"{name} = {value}", text)
    return text


@cache
def solver_guide() -> SolverGuide:
    network = decode_network(_NUMBERS.with_suffix(".npz").read_bytes())
    return parse_guide(network, _NUMBERS.read_text(encoding="utf-8"))
