"""The players' two networks, as shipped or in a user's file."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dealkit.nn.network import Network, decode_network, read_checked
from hermann_solver.evaluation.player_features import (
    DENSE_FEATURES,
    FEATURE_GROUPS,
    RESIDUAL_STACKS,
    STACKS,
)

SHIPPED = Path(__file__).with_suffix(".npz")
VALUE, RESIDUAL = "judge.", "corrector."  # their prefixes in a file


class Networks(NamedTuple):
    value: Network
    residual: Network


@lru_cache(maxsize=8)
def networks_of(contents: bytes = b"") -> Networks:
    """The networks in a file's contents, or with none the shipped ones."""
    contents = contents or SHIPPED.read_bytes()
    return Networks(decode_network(contents, VALUE), decode_network(contents, RESIDUAL))


def checked_contents(file: Path) -> bytes:
    """Raises InputError unless the file has networks for these players."""
    value, residual = (FEATURE_GROUPS.features, STACKS.size), (DENSE_FEATURES, RESIDUAL_STACKS.size)
    return read_checked(file, {VALUE: [value], RESIDUAL: [residual]})
