"""The positions that wait to be expanded: for each stage, a queue with a bucket for each cost.

A waiting position is only its parent and its move, so it takes 10 bytes. A bucket is a linked
list, newest first.
"""

import numpy as np

from dealkit.kernel import Record, Records, inline, new_record
from hermann_solver.packed.board import STAGES

COSTS = 1 << 13
NO_ENTRY = 0  # entry 0 is the start, which never waits

ENTRY = np.dtype([("parent", np.int32), ("next", np.int32), ("move", np.int16)])
QUEUES = np.dtype([("newest", np.int32, (STAGES, COSTS)), ("cheapest", np.int64, STAGES)])


def new_queues() -> Record:
    queues = new_record(QUEUES)
    queues["cheapest"] = COSTS
    return queues


@inline
def push(queues: Record, entries: Records, entry: int, stage: int, cost: int) -> None:
    cost = min(max(cost, 0), COSTS - 1)
    entries[entry]["next"] = queues["newest"][stage, cost]
    queues["newest"][stage, cost] = entry
    queues["cheapest"][stage] = min(queues["cheapest"][stage], cost)


@inline
def pop(queues: Record, entries: Records, stage: int) -> int:
    """Take a stage's cheapest entry, or `NO_ENTRY` if it has none."""
    newest, cost = queues["newest"][stage], queues["cheapest"][stage]
    while cost < COSTS and newest[cost] == NO_ENTRY:
        cost += 1
    queues["cheapest"][stage] = cost
    if cost == COSTS:
        return NO_ENTRY
    entry: int = newest[cost]
    newest[cost] = entries[entry]["next"]
    return entry
