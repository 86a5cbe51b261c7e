"""The shipped network, and networks of a user's own."""

import zlib
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile

from dealkit.errors import InputError
from dealkit.learning.network import Network, read_network, shape_of
from hermann_solver.players.judgement.families import FAMILIES, HEAD_COUNT

SHIPPED = Path(__file__).with_name("network.npz")


@lru_cache(maxsize=8)
def network_of(contents: bytes = b"") -> Network:
    """The network in a file's contents, or with none the shipped one."""
    return read_network(BytesIO(contents) if contents else SHIPPED)


def checked_contents(file: Path) -> bytes:
    """Raises InputError unless the file has a network for these players."""
    try:
        contents = file.read_bytes()
        shape = shape_of(read_network(BytesIO(contents)))
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}") from error
    except (BadZipFile, EOFError, LookupError, TypeError, ValueError, zlib.error) as error:
        raise InputError(f"{file}: this is no network's .npz file, or a damaged one") from error
    if shape[:2] != (FAMILIES.features, HEAD_COUNT):
        raise InputError(f"{file}: this network was not trained for this version's players")
    return contents
