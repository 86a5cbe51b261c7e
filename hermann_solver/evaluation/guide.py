"""A *guide* is all that is learned or tuned for one search: network.npz and guide.toml."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from hermann_solver.evaluation.network import Network, new_network, shape_of

Parameters = TypeVar("Parameters", bound=tuple[int, ...])


@dataclass(frozen=True)
class Guide(Generic[Parameters]):
    network: Network
    weights: Mapping[str, int]  # of the hand-made cost
    parameters: Parameters  # a named tuple of the search's own numbers


def read_guide(folder: Path, parameters_type: Callable[..., Parameters]) -> Guide[Parameters]:
    with np.load(folder / "network.npz") as layers:
        network = new_network(shape_of(layers))
        for name in layers:
            network[name] = layers[name]
    numbers = tomllib.loads((folder / "guide.toml").read_text(encoding="utf-8"))
    return Guide(network, numbers["weights"], parameters_type(**numbers["parameters"]))
