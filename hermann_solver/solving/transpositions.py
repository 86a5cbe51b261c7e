"""The transposition table: a set of 96-bit keys, in slots of 12 bytes with linear probing."""

import numpy as np

from dealkit.jit.kernel import Record, Records, inline, kernel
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
def contains(transpositions: Records, key: Key) -> bool:
    return _is_in_use(transpositions[_slot_for(transpositions, key)])


@inline
def insert(transpositions: Records, key: Key) -> bool:
    """Add a key, and tell whether it is new."""
    slot = transpositions[_slot_for(transpositions, key)]
    is_new = not _is_in_use(slot)
    slot["first"], slot["second"] = key
    return is_new


@inline
def _slot_for(transpositions: Records, key: Key) -> int:
    """The one that has the key, or else the free one where it belongs."""
    size = len(transpositions)
    at = int(np.int64(((key[0] >> np.uint64(32)) * np.uint64(size)) >> np.uint64(32)))
    while _is_in_use(transpositions[at]):
        if transpositions[at]["first"] == key[0] and transpositions[at]["second"] == key[1]:
            break
        at = at + 1 if at + 1 < size else 0
    return at


@inline
def _is_in_use(slot: Record) -> bool:
    return bool(slot["first"] or slot["second"])


@kernel
def _copy_keys(old: Records, new: Records) -> None:
    for at in range(len(old)):
        if _is_in_use(old[at]):
            insert(new, (old[at]["first"], old[at]["second"]))
