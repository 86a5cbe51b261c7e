"""The transposition table: bounds on a side's tricks from the start of a trick.

Keys are whole positions, so a hit is never false. A new entry simply replaces an old one.
"""

from typing import NewType

import numpy as np

from dealkit.jit.kernel import Record, Records, inline
from dealkit.jit.splitmix import GOLDEN
from solo_sim.compiled.public_state import TRICKS, SeatSet
from solo_sim.solving.position import Position

Transpositions = NewType("Transpositions", Records)
Entry = NewType("Entry", Record)

_BITS = 15
_ENTRY = np.dtype(
    [("pairs", np.int64, 2), ("seats", np.int32), ("least", np.int16), ("most", np.int16)]
)


def new_transpositions() -> Transpositions:
    return Transpositions(np.zeros(1 << _BITS, _ENTRY))


@inline
def entry_for(transpositions: Transpositions, position: Position, side: SeatSet) -> Entry:
    """The position's entry, which is a fresh one if it had none."""
    first, second = position["pairs"][0], position["pairs"][1]
    seats = (side << 2) | position["leader"]
    mixed = ((np.uint64(first + seats) * GOLDEN) ^ np.uint64(second)) * GOLDEN
    entry: Entry = transpositions[mixed >> np.uint64(64 - _BITS)]
    if (entry["pairs"][0] != first) | (entry["pairs"][1] != second) | (entry["seats"] != seats):
        entry["pairs"][0], entry["pairs"][1], entry["seats"] = first, second, seats
        entry["least"], entry["most"] = 0, TRICKS
    return entry
