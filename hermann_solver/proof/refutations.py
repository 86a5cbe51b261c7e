"""What the prover remembers of the states that it has refuted.

The *dependencies* of a refutation are the runs that it looked at, the cards that lacked a place in
it, and the steps that were asleep at its start. The transposition table keeps them for each refuted
state of the last stage. A new state takes the place of whatever was in its slot, so the table never
grows, and one that is pushed out is searched again.
"""

from typing import NamedTuple, NewType

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record, Records, inline, new_record
from dealkit.jit.records import copy_record, prefetch
from dealkit.jit.vectors import least, load, store
from hermann_solver.compiled.board import CARDS
from hermann_solver.compiled.column import CardSet, is_ace
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.states import COLUMN_LANES, Pool, pool_key
from hermann_solver.proof.open_runs import OpenRuns

Dependencies = NewType("Dependencies", Record)

RESERVE = COLUMNS  # the Aces in reserve count as one more column, of one run
UNPILED = RESERVE + 1  # and so do the cards that never reached the pile
DEPENDENCIES = np.dtype(
    [
        # The runs of each column that were never looked at; -1 if it was seen to be empty.
        ("unread", np.int8, COLUMN_LANES),
        ("lacking", np.int32),  # the cards that lacked a place; with stock left, that stirred
        ("asleep", np.int32),  # the columns whose bases were not loosened first
    ],
    align=True,
)


@inline
def start_dependencies(
    dependencies: Dependencies, pool: Pool, lacking: CardSet, asleep: int
) -> None:
    """Set the dependencies that a state has by itself, before any step."""
    for index in range(COLUMN_LANES):
        dependencies["unread"][index] = pool["heights"][index] - 1
    dependencies["unread"][RESERVE] = not is_ace(pool["board"]["needed"])
    dependencies["unread"][UNPILED] = CARDS - pool["board"]["piled"]
    dependencies["lacking"], dependencies["asleep"] = lacking, asleep


@inline
def add_dependencies(dependencies: Dependencies, more: Dependencies) -> None:
    unread = dependencies["unread"]
    store(unread, least(load(unread, unread), load(more["unread"], unread)))
    dependencies["lacking"] |= more["lacking"]


# Most states are met again soon or never, and a small table stays in the processor's cache.
FEWEST_SLOTS, MOST_SLOTS = 1 << 14, 1 << 20
STORES_FOR_A_SLOT = 8  # after which twice as many slots are used

SLOT = np.dtype([("check", np.uint64), ("dependencies", DEPENDENCIES)], align=True)
USE = np.dtype([("slots", np.int64), ("stores", np.int64), ("salt", np.uint64)])


class Refuted(NamedTuple):
    use: Record
    slots: Records
    tags: Integers  # a byte of each slot's check. They fit the cache, and spare most waits.


def new_refuted() -> Refuted:
    return Refuted(new_record(USE), np.zeros(MOST_SLOTS, SLOT), np.zeros(MOST_SLOTS, np.int8))


@inline
def forget_refuted(refuted: Refuted) -> None:
    """Each layout has other checks, so that the slots need not be cleared."""
    refuted.use["slots"], refuted.use["stores"] = FEWEST_SLOTS, 0
    refuted.use["salt"] += np.uint64(1)


@inline
def slot_and_check(refuted: Refuted, pool: Pool, open_runs: OpenRuns) -> tuple[int, np.uint64]:
    """The slot of a state, and the 64 bits that it has there if it was refuted."""
    place, check = pool_key(pool)
    slot = int(np.int64(place + open_runs["key"][0])) & (refuted.use["slots"] - 1)
    return slot, check + open_runs["key"][1] + refuted.use["salt"]


@inline
def is_refuted(refuted: Refuted, slot: int, check: np.uint64) -> bool:
    prefetch(refuted.slots[slot])  # if it is not, its refutation will soon go there
    return bool(refuted.tags[slot] == np.int8(check) and refuted.slots[slot]["check"] == check)


@inline
def remember(refuted: Refuted, slot: int, check: np.uint64, dependencies: Dependencies) -> None:
    refuted.slots[slot]["check"] = check
    copy_record(refuted.slots[slot]["dependencies"], dependencies)
    use, refuted.tags[slot] = refuted.use, np.int8(check)
    use["stores"] += 1
    if use["stores"] > STORES_FOR_A_SLOT * use["slots"] and use["slots"] < MOST_SLOTS:
        use["slots"] *= 2
