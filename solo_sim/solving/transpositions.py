"""The transposition table: the verdicts on positions at the start of a trick.

Keys are whole positions, so a hit is never false. A new entry simply replaces an old one.
"""

from typing import NewType

import numpy as np

from dealkit.jit.kernel import Record, Records, inline
from dealkit.jit.splitmix import GOLDEN
from solo_sim.compiled.public_state import SEATS
from solo_sim.solving.position import HAND_BITS, Position
from solo_sim.solving.winning_ranks import UNDECIDED, Verdict

Transpositions = NewType("Transpositions", Records)

_BITS = 12
_ENTRY = np.dtype([(name, np.int64) for name in ("near", "far", "question", "verdict")])


def new_transpositions() -> Transpositions:
    return Transpositions(np.zeros(1 << _BITS, _ENTRY))


@inline
def recall(transpositions: Transpositions, position: Position) -> Verdict:
    """UNDECIDED if the table does not have the position."""
    entry, hands = _entry_for(transpositions, position), position.hands
    has_the_hands = (entry["near"] == hands.near) & (entry["far"] == hands.far)
    verdict: Verdict = entry["verdict"]
    return verdict if has_the_hands & (entry["question"] == _question(position)) else UNDECIDED


@inline
def remember(transpositions: Transpositions, position: Position, verdict: Verdict) -> None:
    entry = _entry_for(transpositions, position)
    entry["near"], entry["far"] = position.hands
    entry["question"], entry["verdict"] = _question(position), verdict


@inline
def _question(position: Position) -> int:
    return (((position.needed << SEATS) | position.side) << HAND_BITS) | position.begun


@inline
def _entry_for(transpositions: Transpositions, position: Position) -> Record:
    near, far = position.hands
    mixed = ((np.uint64(near + position.needed) * GOLDEN) ^ np.uint64(far)) * GOLDEN
    entry: Record = transpositions[mixed >> np.uint64(64 - _BITS)]
    return entry
