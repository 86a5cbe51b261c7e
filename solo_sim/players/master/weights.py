"""The network as a player carries it, in a file's bytes, and as kernels read it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from dealkit.jit.kernel import Records
from dealkit.nn.network import (
    Shape,
    decode_network,
    layer_names,
    new_network,
    read_checked,
    shape_of,
)
from solo_sim.book.file import MASTERS_NETWORK
from solo_sim.players.master.groups import FEATURE_GROUPS, STACKS

_CACHE_LINE = 64
_decoded = lru_cache(maxsize=4)(decode_network)
_shipped = cache(MASTERS_NETWORK.read_bytes)


def network_in(file: Path | None) -> bytes:
    """The contents of a user's file, once they are checked, or else of the shipped one."""
    return read_checked(file, {"": (FEATURE_GROUPS.features, STACKS.size)}) if file else _shipped()


def pack_networks(contents: Sequence[bytes]) -> Records:
    """A narrower network is filled up with silent units, so that all have one type."""
    networks = list(map(_decoded, contents))
    shape = Shape(*np.max(list(map(shape_of, networks)), axis=0).tolist())
    size = new_network(shape).dtype.itemsize * len(networks)
    # They start on a cache line, so that a feature's row takes no more lines than it must.
    room = np.zeros(size + _CACHE_LINE, np.uint8)
    packed = room[-room.ctypes.data % _CACHE_LINE :][:size].view(new_network(shape).dtype)
    for place, network in enumerate(networks):
        for name in layer_names(network):
            packed[name][place][tuple(map(slice, network[name].shape))] = network[name]
    return packed
