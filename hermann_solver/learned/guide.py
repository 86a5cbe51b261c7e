"""All that is learned or tuned: the network, and the numbers in guide.toml."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dealkit.kernel import new_record
from hermann_solver.learned.network import NETWORK, Network

FOLDER = Path(__file__).parent


class Plan(NamedTuple):
    """How a narrow search spends its effort. guide.toml explains the fields."""

    trust: int
    trust_at_deal: int
    patience: int
    last_patience: int
    margin: int
    arrivals: int
    leftovers: int
    rounds_to_leftovers: int


class Guide(NamedTuple):
    network: Network
    weights: Mapping[str, int]
    plan: Plan


def read_guide(folder: Path) -> Guide:
    network = new_record(NETWORK)
    with np.load(folder / "network.npz") as layers:
        for name in layers:
            network[name] = layers[name]
    numbers = tomllib.loads((folder / "guide.toml").read_text(encoding="utf-8"))
    return Guide(network, numbers["weights"], Plan(**numbers["plan"]))


@cache
def shipped_guide() -> Guide:
    return read_guide(FOLDER)
