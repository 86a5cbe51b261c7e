"""A binary heap of integers, with the greatest first. Item 0 is its size."""

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import inline


@inline
def push(heap: Integers, item: int) -> None:
    heap[0] += 1
    at = heap[0]
    while at > 1 and heap[at >> 1] < item:
        heap[at] = heap[at >> 1]
        at >>= 1
    heap[at] = item


@inline
def pop(heap: Integers) -> int:
    greatest, last = heap[1], heap[heap[0]]
    heap[0] -= 1
    at = 1
    while 2 * at <= heap[0]:
        child = 2 * at + (2 * at < heap[0] and heap[2 * at + 1] > heap[2 * at])
        if heap[child] <= last:
            break
        heap[at], at = heap[child], child
    heap[at] = last
    return int(greatest)
