"""The tree that a best-first search grows, whatever guides it."""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, Record, Records, inline, kernel, new_record
from hermann_solver.compiled.board import BOARD, Board, Layout
from hermann_solver.compiled.keys import Key
from hermann_solver.compiled.moves import MOST_MOVES, Step, take_step, write_moves
from hermann_solver.solving.transpositions import (
    insert,
    new_transpositions,
)

# The positions that wait to be expanded, in queues with a bucket for each cost.
#
# A waiting position is only an *entry* of 12 bytes. A bucket is a linked list, newest first.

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


NODE = np.dtype([("board", BOARD), ("entry", np.int32)], align=True)
STATE = np.dtype(
    [
        ("positions", np.int64),
        ("expanded", np.int64),
        ("slots", np.int64),  # of the transposition table, that are in use since `replant`
        ("steps", np.int16, MOST_MOVES),
    ]
)


class Tree(NamedTuple):
    """Every position has an entry. Only an expanded one has a node, with its board."""

    state: Record
    transpositions: Records
    queues: Queues
    entries: Records
    nodes: Records


def new_tree(room: int, queues: Queues) -> Tree:
    entries, nodes = np.empty(room, ENTRY), np.empty(room, NODE)
    return Tree(new_record(STATE), new_transpositions(room), queues, entries, nodes)


@kernel
def replant(tree: Tree, board: Board, key: Key, most_positions: int) -> None:
    """Empty the tree, and store a new start."""
    for queue in range(len(tree.queues.sizes)):
        while tree.queues.sizes[queue]:
            pop(tree.queues, tree.entries, queue)
    # A short search keeps to the start of the table, which is quick to clear.
    tree.state["slots"] = min(2 * (most_positions + MOST_MOVES), len(tree.transpositions))
    for slot in tree.transpositions[: tree.state["slots"]]:
        slot["first"] = slot["second"] = 0
    tree.nodes[0]["board"], tree.nodes[0]["entry"] = board, NO_ENTRY
    tree.state["positions"], tree.state["expanded"] = is_new(tree, key), 0


@inline
def is_new(tree: Tree, key: Key) -> bool:
    """Add a key to the transposition table of a replanted tree, and tell whether it is new."""
    return insert(tree.transpositions[: tree.state["slots"]], key)


@kernel
def open_cheapest(tree: Tree, layout: Layout, queue: int) -> bool:
    """Make the next node from a queue's cheapest entry, if it has one."""
    if not tree.queues.sizes[queue]:
        return False
    entry = pop(tree.queues, tree.entries, queue)
    at, step = tree.state["expanded"], tree.entries[entry]["step"]
    tree.nodes[at] = tree.nodes[tree.entries[entry]["parent"]]
    node = tree.nodes[at]
    node["entry"] = entry
    take_step(node["board"], layout, step)
    return True


@inline
def make_child(tree: Tree, layout: Layout, node: int, step: Step) -> Board:
    """Take a step from the newest node. The result lies in the node after it, which is free."""
    tree.nodes[node + 1] = tree.nodes[node]
    child: Board = tree.nodes[node + 1]["board"]
    take_step(child, layout, step)
    return child


@inline
def record_entry(tree: Tree, node: int, step: Step) -> int:
    entry: int = tree.state["positions"]
    tree.state["positions"] += 1
    tree.entries[entry]["parent"], tree.entries[entry]["step"] = node, step
    return entry


@kernel
def write_line(tree: Tree, entry: int, line: Integers) -> int:
    """Write the moves that lead to an entry, and return how many there are."""
    start = len(line)
    while entry != NO_ENTRY:
        start = write_moves(tree.entries[entry]["step"], line, start)
        entry = tree.nodes[tree.entries[entry]["parent"]]["entry"]
    for place in range(start, len(line)):
        line[place - start] = line[place]
    return len(line) - start
