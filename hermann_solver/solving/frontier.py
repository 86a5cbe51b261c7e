"""The positions that wait to be expanded, in queues with a bucket for each cost.

A waiting position is only an *entry* of 12 bytes. A bucket is a linked list, newest first.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, Records, inline

NO_ENTRY = 0  # entry 0 is the start, which never waits

ENTRY = np.dtype(
    [("parent", np.int32), ("next", np.int32), ("step", np.int16), ("value", np.int16)]
)


class Queues(NamedTuple):
    newest: Integers  # by queue and cost
    cheapest: Integers  # no entry of the queue costs less
    sizes: Integers


def new_queues(count: int, costs: int) -> Queues:
    newest = np.zeros((count, costs), np.int32)
    return Queues(newest, np.zeros(count, np.int64), np.zeros(count, np.int64))


@inline
def push(queues: Queues, entries: Records, queue: int, entry: int, cost: int) -> None:
    cost = min(max(cost, 0), queues.newest.shape[1] - 1)
    entries[entry]["next"] = queues.newest[queue, cost]
    queues.newest[queue, cost] = entry
    if not queues.sizes[queue] or cost < queues.cheapest[queue]:
        queues.cheapest[queue] = cost
    queues.sizes[queue] += 1


@inline
def pop(queues: Queues, entries: Records, queue: int) -> int:
    """Take the cheapest entry of a queue that has one. Its cost stays in `cheapest`."""
    newest, cost = queues.newest[queue], queues.cheapest[queue]
    while newest[cost] == NO_ENTRY:
        cost += 1
    entry: int = newest[cost]
    newest[cost] = entries[entry]["next"]
    queues.cheapest[queue] = cost
    queues.sizes[queue] -= 1
    return entry


@inline
def transfer(queues: Queues, entries: Records, source: int, target: int, most: int) -> None:
    """Move the cheapest entries of one queue to another."""
    for _ in range(min(most, queues.sizes[source])):
        entry = pop(queues, entries, source)
        push(queues, entries, target, entry, queues.cheapest[source])
