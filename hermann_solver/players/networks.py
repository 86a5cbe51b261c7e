"""The shipped networks, and a user's own."""

import zlib
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from dealkit.errors import InputError, located
from dealkit.nn.network import Network, named_layers, read_network, shape_of
from hermann_solver.evaluation.player_features import (
    AMOUNTS,
    CORRECTOR_HEAD_COUNT,
    FAMILIES,
    HEAD_COUNT,
)

SHIPPED = Path(__file__).with_name("networks.npz")


class Networks(NamedTuple):
    """A file holds both. Its layers' names begin with these."""

    judge: Network
    corrector: Network


@lru_cache(maxsize=8)
def networks_of(contents: bytes = b"") -> Networks:
    """The networks in a file's contents, or with none the shipped ones."""
    return _read_networks(contents or SHIPPED.read_bytes())


def write_networks(networks: Networks, file: Path) -> None:
    np.savez_compressed(file, **named_layers(networks._asdict()))


def _read_networks(contents: bytes) -> Networks:
    return Networks(*(read_network(BytesIO(contents), f"{name}.") for name in Networks._fields))


def checked_contents(file: Path) -> bytes:
    """Raises InputError unless the file has networks for these players."""
    try:
        contents = file.read_bytes()
        with located(file):
            shapes = [shape_of(network)[:2] for network in _read_networks(contents)]
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}") from error
    except (BadZipFile, EOFError, LookupError, TypeError, ValueError, zlib.error) as error:
        raise InputError(
            f"{file}: this is no .npz file of the players' networks, or a damaged one"
        ) from error
    if shapes != [(FAMILIES.features, HEAD_COUNT), (AMOUNTS, CORRECTOR_HEAD_COUNT)]:
        raise InputError(f"{file}: these networks were not trained for this version's players")
    return contents
