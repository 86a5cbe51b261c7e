"""The network as a player carries it, in bytes, and as kernels read it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from dealkit.jit.kernel import Records
from dealkit.nn.network import new_network, read_network
from solo_sim.players.master.families import SHAPE

NETWORK_FILE = Path(__file__).with_name("master.npz")
_CACHE_LINE = 64


@cache
def shipped_network() -> bytes:
    return read_network(NETWORK_FILE).tobytes()


def pack_networks(networks: Sequence[bytes]) -> Records:
    """They start on a cache line, so that a feature's row takes no more lines than it must."""
    contents = np.frombuffer(b"".join(networks), np.uint8)
    room = np.empty(len(contents) + _CACHE_LINE, np.uint8)
    aligned = room[-room.ctypes.data % _CACHE_LINE :][: len(contents)]
    aligned[:] = contents
    return aligned.view(new_network(SHAPE).dtype)
