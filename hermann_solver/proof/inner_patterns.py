"""Patterns of any state with stock left, where patterns.py has those of arrivals.

One deal differs little from the next, most of all under `deal=any-time`, and so do the states after
them. A state's *surface* is its bases, its loose cards, the stage and the pile's next card. It
chooses a few slots. Each says how deep a refutation looked, and has a hash of what it saw there.

In the last stage they would save half of the states too, but cost more time than those take.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import lowest_bit, without_lowest_bit
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.records import copy_record
from dealkit.jit.splitmix import two_hashes
from dealkit.jit.vectors import lanes_above, load
from hermann_solver.compiled.column import BURIED_BITS, RUN_BITS, RUN_MASK, TAIL_BITS
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.states import COLUMN_LANES, Pool, base_of
from hermann_solver.proof.open_runs import OpenRuns, is_open, label_of
from hermann_solver.proof.refutations import RESERVE, SLOT, Dependencies

WAYS = 4  # the slots for one surface
SLOTS = 1 << 19
_RUNS_IN_A_WORD = 6

USE = np.dtype([("stores", np.int64), ("salt", np.uint64)])


class InnerPatterns(NamedTuple):
    use: Record
    slots: Records  # their `unread` is turned round, and says how much was read
    tags: Integers  # a byte of each slot's surface


def new_inner_patterns() -> InnerPatterns:
    return InnerPatterns(new_record(USE), np.zeros(SLOTS, SLOT), np.zeros(SLOTS, np.int8))


@inline
def forget_inner_patterns(patterns: InnerPatterns) -> None:
    """Each layout has other checks, so that the slots need not be cleared."""
    patterns.use["stores"] = 0
    patterns.use["salt"] += np.uint64(1)


@inline
def _surface_of(pool: Pool) -> np.uint64:
    board, loose = pool["board"], pool["loose"].view(np.int64)
    word = (board["stage"] << 6) | (board["needed"] << 1) | (board["piled"] == 0)
    for index in range(COLUMNS):
        word = (word << TAIL_BITS) | (base_of(pool, index) + (pool["heights"][index] != 0))
    return (
        two_hashes(word, COLUMNS)[0]
        + two_hashes((loose[0] << 4) | loose[1], COLUMNS + 1)[0]
        + two_hashes((loose[2] << 4) | loose[3], COLUMNS + 2)[0]
    )


@kernel
def learn_inner_pattern(
    patterns: InnerPatterns, pool: Pool, open_runs: OpenRuns, dependencies: Dependencies
) -> None:
    surface, use = _surface_of(pool), patterns.use
    use["stores"] += 1
    at = _first_slot(surface) + use["stores"] % WAYS
    slot, patterns.tags[at] = patterns.slots[at], np.int8(surface)
    _turn_round(slot["dependencies"], dependencies, pool)
    read = slot["dependencies"]["unread"]
    slot["check"] = use["salt"] + surface + _hash_of_read(pool, open_runs, read)


@kernel
def matches_inner_pattern(
    patterns: InnerPatterns, pool: Pool, open_runs: OpenRuns, asleep: int, found: Dependencies
) -> bool:
    """Whether a pattern refutes the state. If one does, its dependencies are in `found`."""
    surface = _surface_of(pool)
    for at in range(_first_slot(surface), _first_slot(surface) + WAYS):
        known = patterns.slots[at]["dependencies"]
        if patterns.tags[at] == np.int8(surface) and not known["asleep"] & ~asleep:
            check = patterns.use["salt"] + surface + _hash_of_read(pool, open_runs, known["unread"])
            if check == patterns.slots[at]["check"]:
                _turn_round(found, known, pool)
                return True
    return False


@inline
def _first_slot(surface: np.uint64) -> int:
    return int(np.int64(surface >> np.uint64(8))) & (SLOTS - WAYS)


@inline
def _turn_round(turned: Dependencies, dependencies: Dependencies, pool: Pool) -> None:
    """From what was left unread to what was read, or back."""
    copy_record(turned, dependencies)
    for index in range(COLUMN_LANES):
        turned["unread"][index] = pool["heights"][index] - turned["unread"][index]
    turned["unread"][RESERVE] += 1


@inline
def _hash_of_read(pool: Pool, open_runs: OpenRuns, read: Integers) -> np.uint64:
    """Of so many runs of each column. One that reads into the buried runs is hashed whole."""
    board = pool["board"]
    aces = (board["aces"][0] << 4) | board["aces"][1]
    total = two_hashes(aces if read[RESERVE] else -1, COLUMNS + 3)[0]
    columns = lanes_above(load(read, read), 1) & ((1 << COLUMNS) - 1)
    while columns:
        index, columns = lowest_bit(columns), without_lowest_bit(columns)
        column, count = board["columns"][index], min(read[index], _RUNS_IN_A_WORD + 1)
        if column >> (BURIED_BITS + RUN_BITS * (count - 1)):
            column &= ((1 << RUN_BITS * count) - 1) << BURIED_BITS
        total += two_hashes(column, index)[0]
        runs = column >> BURIED_BITS
        while runs := runs >> RUN_BITS:
            if is_open(runs & RUN_MASK):
                total += two_hashes(label_of(open_runs, index, runs & RUN_MASK), index)[1]
    return total
