"""The transposition table: a set of 96-bit keys, in slots of 12 bytes with linear probing."""

import numpy as np

from dealkit.jit.kernel import Records, inline, kernel
from hermann_solver.compiled.keys import Key

SLOT = np.dtype([("first", np.uint64), ("second", np.uint32)])
BYTES_FOR_A_KEY = SLOT.itemsize * 4 // 3


def new_transpositions(keys: int) -> Records:
    """A table that `keys` keys fill to three quarters: 16 bytes for each."""
    return np.zeros(keys * 4 // 3 + 1, SLOT)


def enlarged_transpositions(transpositions: Records, keys: int) -> Records:
    larger = new_transpositions(keys)
    _copy_keys(transpositions, larger)
    return larger


@inline
def home_slot(transpositions: Records, key: Key) -> int:
    return int(
        np.int64(((key[0] >> np.uint64(32)) * np.uint64(len(transpositions))) >> np.uint64(32))
    )


@inline
def insert(transpositions: Records, key: Key) -> bool:
    """Add a key, and tell whether it is new."""
    at = home_slot(transpositions, key)
    while transpositions[at]["first"] or transpositions[at]["second"]:
        if transpositions[at]["first"] == key[0] and transpositions[at]["second"] == key[1]:
            return False
        at = at + 1 if at + 1 < len(transpositions) else 0
    transpositions[at]["first"], transpositions[at]["second"] = key
    return True


@kernel
def _copy_keys(old: Records, new: Records) -> None:
    for at in range(len(old)):
        if old[at]["first"] or old[at]["second"]:
            insert(new, (old[at]["first"], old[at]["second"]))
