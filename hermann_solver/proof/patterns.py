"""Patterns: a refutation holds for every position that agrees as far as it looked.

They are kept in a trie. A path spells the stage and the pile's next card, and then for each column
the runs that were looked at, from the top. The reserve is the last column.
"""

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records, inline, kernel
from hermann_solver.compiled.board import CARDS, ROWS, Board, Layout, take_run
from hermann_solver.compiled.column import CYCLE, Column, height_of
from hermann_solver.proof.open_runs import OpenRuns, is_open, label_of
from hermann_solver.proof.refutations import RESERVE, Dependencies

# A node's children are a linked list. A root has no sibling, so its field counts its nodes.
# The links are unsigned, which spares numba's check for a negative index.
NODE = np.dtype(
    [
        ("enough", np.uint32),  # where the next column begins, if a pattern looks no deeper here
        ("labels", np.int32),  # a bit for each child, which saves most walks through the list
        ("child", np.uint32),
        ("sibling", np.uint32),
        ("label", np.int64),
    ]
)
NO_NODE = 0
BOTTOM = 0  # a label besides the runs
MOST_NODES_IN_A_PATTERN = CARDS + 3 * (RESERVE + 1)

# The last stage has a trie of its own. Its patterns are many and cheap to learn again, and a long
# search through them would cost more than it saves. A trie that is full starts again.
MOST_NODES, MOST_NODES_OF_ENDINGS = 2_000_000, 150_000

# For each column, how far a match has got: the node, and the runs that are left.
CURSOR = np.dtype([("node", np.uint32), ("rest", np.int64)])


def new_patterns() -> Records:
    return np.empty(MOST_NODES_OF_ENDINGS + MOST_NODES, NODE)


@inline
def forget_patterns(nodes: Records) -> None:
    _empty(nodes, _root_for(0))
    _empty(nodes, _root_for(ROWS))


@inline
def nodes_in_use(nodes: Records) -> int:
    return int(nodes[0]["sibling"] + nodes[MOST_NODES_OF_ENDINGS]["sibling"])


@kernel
def learn_pattern(
    nodes: Records, board: Board, open_runs: OpenRuns, layout: Layout, dependencies: Dependencies
) -> None:
    """Add the pattern of a refuted `board`."""
    root = _root_for(board["stage"])
    if nodes[root]["sibling"] + MOST_NODES_IN_A_PATTERN > (
        MOST_NODES if root else MOST_NODES_OF_ENDINGS
    ):
        _empty(nodes, root)
    node = _child_or_new(nodes, root, root, _pile_label(board))
    for index in range(RESERVE + 1):
        rest, height = _whole_column(board, index)
        for _ in range(height - dependencies["unread"][index]):
            label, rest = _next_label(board, open_runs, layout, index, rest)
            node = _child_or_new(nodes, root, node, label)
        if nodes[node]["enough"] == NO_NODE:
            nodes[node]["enough"] = _new_node(nodes, root)
        node = nodes[node]["enough"]


@kernel
def matches_pattern(
    nodes: Records,
    board: Board,
    open_runs: OpenRuns,
    layout: Layout,
    cursors: Records,
    unread: Integers,
) -> bool:
    """Whether a pattern refutes `board`. If one does, `unread` is that of its dependencies."""
    index, node = -1, _child(nodes, _root_for(board["stage"]), _pile_label(board))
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
            label, cursor["rest"] = _next_label(board, open_runs, layout, index, cursor["rest"])
            cursor["node"] = _child(nodes, cursor["node"], label)
            unread[index] -= 1
            if cursor["node"] == NO_NODE:
                index -= 1
                continue
        node = nodes[cursors[index]["node"]]["enough"]


@inline
def _root_for(stage: int) -> int:
    return 0 if stage == ROWS else MOST_NODES_OF_ENDINGS


@inline
def _empty(nodes: Records, root: int) -> None:
    nodes[root]["sibling"] = 0
    _new_node(nodes, root)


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
def _next_label(
    board: Board, open_runs: OpenRuns, layout: Layout, index: int, rest: Column
) -> tuple[int, Column]:
    if index == RESERVE:
        return (board["aces"][0] << 4) | board["aces"][1], 0
    if not rest:
        return BOTTOM, 0
    run, rest = take_run(layout, index, rest)
    return label_of(open_runs, index, run) if is_open(run) else run, rest


@inline
def _child(nodes: Records, node: int, label: int) -> int:
    """It is moved to the front of the list, since the next position is mostly much alike."""
    if not nodes[node]["labels"] & _bit_of(label):
        return NO_NODE
    first: int = nodes[node]["child"]
    before, child = NO_NODE, first
    while child != NO_NODE and nodes[child]["label"] != label:
        before, child = child, nodes[child]["sibling"]
    if child != NO_NODE and before != NO_NODE:
        nodes[before]["sibling"] = nodes[child]["sibling"]
        nodes[child]["sibling"], nodes[node]["child"] = first, child
    return child


@inline
def _child_or_new(nodes: Records, root: int, node: int, label: int) -> int:
    child = _child(nodes, node, label)
    if child == NO_NODE:
        child = _new_node(nodes, root)
        nodes[child]["label"], nodes[child]["sibling"] = label, nodes[node]["child"]
        nodes[node]["child"] = child
        nodes[node]["labels"] |= _bit_of(label)
    return child


@inline
def _new_node(nodes: Records, root: int) -> int:
    number: int = root + nodes[root]["sibling"]
    nodes[root]["sibling"] += 1
    nodes[number]["enough"] = nodes[number]["labels"] = nodes[number]["child"] = NO_NODE
    return number


@inline
def _bit_of(label: int) -> int:
    return 1 << ((label + 7 * (label >> 5)) & 31)
