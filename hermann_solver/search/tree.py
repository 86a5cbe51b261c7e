"""The tree that a best-first search grows, whatever guides it."""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, Record, Records, inline, kernel, new_record
from hermann_solver.compiled.board import BOARD, CARDS, Board, Layout
from hermann_solver.compiled.keys import Key
from hermann_solver.compiled.moves import MOST_MOVES, Move
from hermann_solver.compiled.steps import Step, take_step, write_moves
from hermann_solver.search.base import OUT_OF_BUDGET, PAUSED, WON, Search, Status, enlarged
from hermann_solver.search.frontier import ENTRY, NO_ENTRY, Queues, pop
from hermann_solver.search.transpositions import enlarged_transpositions, insert, new_transpositions

NODE = np.dtype([("board", BOARD), ("entry", np.int32)], align=True)
STATE = np.dtype(
    [
        ("positions", np.int64),
        ("expanded", np.int64),
        ("turn", np.int64),  # for the search's own use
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


class TreeSearch(Search):
    def __init__(self, board: Board, layout: Layout, queues: Queues) -> None:
        super().__init__()
        self.layout = layout
        self.tree = new_tree(self.room, queues)
        self.tree.nodes[0] = board, NO_ENTRY

    @property
    def positions(self) -> int:
        return int(self.tree.state["positions"])

    def line(self) -> list[Move]:
        line = new_line(self.positions)
        return [int(move) for move in line[: write_line(self.tree, self.positions - 1, line)]]

    def _next_room(self, most: int) -> int:
        """Halving the most that it can need keeps the last copy, and so the peak, small."""
        while most > 3 * self.positions:
            most //= 2
        return most

    def _make_room(self, positions: int) -> None:
        tree = self.tree
        self.tree = tree._replace(
            transpositions=enlarged_transpositions(tree.transpositions, positions),
            entries=enlarged(tree.entries, self.positions, positions),
            nodes=enlarged(tree.nodes, tree.state["expanded"], positions),
        )


@inline
def plant(tree: Tree, key: Key) -> Status:
    """Store the start, if this is the first call."""
    if tree.state["positions"] == 0:
        tree.state["positions"] = insert(tree.transpositions, key)
    return WON if tree.nodes[0]["board"]["piled"] == CARDS else PAUSED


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


@inline
def add_entry(tree: Tree, node: int, step: Step, budget: int) -> Status:
    """Store the child that `make_child` has just made, if the budget allows."""
    if tree.state["positions"] == budget:
        return OUT_OF_BUDGET
    record_entry(tree, node, step)
    return WON if tree.nodes[node + 1]["board"]["piled"] == CARDS else PAUSED


def new_line(most_positions: int) -> Integers:
    """Room for the longest line that a search can find."""
    return np.empty(2 * (most_positions + MOST_MOVES), np.int16)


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
