"""The network as a player carries it, in a file's bytes, and as kernels read it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from dealkit.jit.kernel import Records
from dealkit.nn.network import (
    Network,
    Shape,
    decode_network,
    layer_names,
    network_of,
    new_network,
    read_checked,
    shape_of,
)
from solo_sim.book.file import MASTERS_NETWORK
from solo_sim.players.master.groups import FEATURE_GROUPS, FEATURES_IN_FORMAT_1, STACKS

_CACHE_LINE = 64
# A network's features and layer stacks.
_FORMAT_1 = FEATURES_IN_FORMAT_1, STACKS.size // STACKS.a
_FORMAT_2 = FEATURE_GROUPS.features, STACKS.size
_shipped = cache(MASTERS_NETWORK.read_bytes)


def network_in(file: Path | None) -> bytes:
    """The contents of a user's file, once they are checked, or else of the shipped one."""
    return read_checked(file, {"": [_FORMAT_1, _FORMAT_2]}) if file else _shipped()


@lru_cache(maxsize=4)
def _decoded(contents: bytes) -> Network:
    """A network of format 1 plays as ever. It ignores later features, and how late it is."""
    network = decode_network(contents)
    if shape_of(network)[:2] != _FORMAT_1:
        return network
    layers = {name: np.concatenate([network[name]] * STACKS.a) for name in layer_names(network)}
    new_rows = FEATURE_GROUPS.features - FEATURES_IN_FORMAT_1
    return network_of(layers | {"first": np.pad(network["first"], [(0, new_rows), (0, 0)])})


def pack_networks(contents: Sequence[bytes]) -> Records:
    """A narrower network is filled up with silent units, so that all have one type."""
    networks = list(map(_decoded, contents))
    shape = Shape(*np.max(list(map(shape_of, networks)), axis=0).tolist())
    size = new_network(shape).dtype.itemsize * len(networks)
    # They start on a cache line, so that a feature's row takes no more lines than it must.
    room = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    packed = room[start : start + size].view(new_network(shape).dtype)
    for place, network in enumerate(networks):
        for name in layer_names(network):
            corner = tuple(slice(length) for length in network[name].shape)
            packed[name][place][corner] = network[name]
    return packed
