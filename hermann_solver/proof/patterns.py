"""Patterns: a refutation holds for every position that agrees as far as it looked.

They are kept in a trie. A path spells the stage and the pile's next card, and then for each column
the runs that were looked at, from the top, closed by ENOUGH. The reserve is the last column.
"""

import numpy as np

from dealkit.jit.kernel import Integers, Records, inline, kernel
from hermann_solver.compiled.board import CARDS, Board, Layout, take_run
from hermann_solver.compiled.column import CYCLE, Column, height_of
from hermann_solver.proof.refutations import RESERVE, Dependencies

# A node's children are a linked list. The root has no sibling, so its field counts the nodes.
NODE = np.dtype([("child", np.int32), ("sibling", np.int32), ("label", np.int16)])
ROOT = NO_NODE = 0
ENOUGH, BOTTOM = -1, 0  # labels besides the runs
MOST_NODES_IN_A_PATTERN = CARDS + 3 * (RESERVE + 1)

# For each column, how far a match has got: the node, and the runs that are left.
CURSOR = np.dtype([("node", np.int64), ("rest", np.int64)])


@inline
def forget_patterns(nodes: Records) -> None:
    nodes[ROOT]["child"], nodes[ROOT]["sibling"] = NO_NODE, 1


@inline
def nodes_in_use(nodes: Records) -> int:
    return int(nodes[ROOT]["sibling"])


@kernel
def learn_pattern(nodes: Records, board: Board, layout: Layout, dependencies: Dependencies) -> None:
    """Add the pattern of a refuted `board`. If the trie is full, it starts again."""
    if nodes_in_use(nodes) + MOST_NODES_IN_A_PATTERN > len(nodes):
        forget_patterns(nodes)
    node = _child_or_new(nodes, ROOT, _pile_label(board))
    for index in range(RESERVE + 1):
        rest, height = _whole_column(board, index)
        for _ in range(height - dependencies["unread"][index]):
            label, rest = _next_label(board, layout, index, rest)
            node = _child_or_new(nodes, node, label)
        node = _child_or_new(nodes, node, ENOUGH)


@kernel
def matches_pattern(
    nodes: Records, board: Board, layout: Layout, cursors: Records, unread: Integers
) -> bool:
    """Whether a pattern refutes `board`. If one does, `unread` is that of its dependencies."""
    index, node = -1, _child(nodes, ROOT, _pile_label(board))
    while True:
        if node != NO_NODE:  # enough of this column agrees, so begin the next
            index += 1
            if index > RESERVE:
                return True
            cursors[index]["node"] = node
            cursors[index]["rest"], unread[index] = _whole_column(board, index)
        elif index < 0:
            return False
        else:  # look one run deeper, or else go back a column
            cursor = cursors[index]
            label, cursor["rest"] = _next_label(board, layout, index, cursor["rest"])
            cursor["node"] = _child(nodes, cursor["node"], label)
            unread[index] -= 1
            if cursor["node"] == NO_NODE:
                index -= 1
                continue
        node = _child(nodes, cursors[index]["node"], ENOUGH)


@inline
def _pile_label(board: Board) -> int:
    needed = board["needed"] if board["piled"] else CYCLE
    return int(board["stage"] * (CYCLE + 1) + needed)


@inline
def _whole_column(board: Board, index: int) -> tuple[Column, int]:
    """A column and its height."""
    if index == RESERVE:
        return 0, 1
    return board["columns"][index], height_of(board["columns"][index])


@inline
def _next_label(board: Board, layout: Layout, index: int, rest: Column) -> tuple[int, Column]:
    if index == RESERVE:
        return (board["aces"][0] << 4) | board["aces"][1], 0
    return take_run(layout, index, rest) if rest else (BOTTOM, 0)


@inline
def _child(nodes: Records, node: int, label: int) -> int:
    child: int = nodes[node]["child"]
    while child != NO_NODE and nodes[child]["label"] != label:
        child = nodes[child]["sibling"]
    return child


@inline
def _child_or_new(nodes: Records, node: int, label: int) -> int:
    child = _child(nodes, node, label)
    if child == NO_NODE:
        child = nodes_in_use(nodes)
        nodes[ROOT]["sibling"] += 1
        nodes[child]["child"], nodes[child]["sibling"] = NO_NODE, nodes[node]["child"]
        nodes[child]["label"], nodes[node]["child"] = label, child
    return child
