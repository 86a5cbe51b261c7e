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
# The shipped networks learned from hastier play than the planner's, whose odds are better by this
# factor. It is from benchmarks/hint_calibration.py, on tuning deals.
BETTER_ODDS = 1.1


class Networks(NamedTuple):
    value: Network
    residual: Network


@lru_cache(maxsize=8)
def networks_of(contents: bytes = b"") -> Networks:
    """The networks in a file's contents, or with none the shipped ones."""
    contents = contents or SHIPPED.read_bytes()
    return Networks(decode_network(contents, VALUE), decode_network(contents, RESIDUAL))


def calibrated(chance: float) -> float:
    """The planner's chance of winning, where the shipped networks give this one."""
    return BETTER_ODDS * chance / (BETTER_ODDS * chance + (1 - chance))


def checked_contents(file: Path) -> bytes:
    """Raises InputError unless the file has networks for these players."""
    value = (FEATURE_GROUPS.features, STACKS.size)
    residual = (DENSE_FEATURES, RESIDUAL_STACKS.size)
    return read_checked(file, {VALUE: [value], RESIDUAL: [residual]})
