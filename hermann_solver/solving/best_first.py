"""Complete best-first search on the hand-made evaluation.

It keeps a queue for each stage and serves them in turn, so that no stage starves the others. A
position of the last stage is an *ending*, and goes to the prover. One that the prover does not
settle goes back into its queue, and gets twice as many positions the next time.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.records import copy_record
from hermann_solver.compiled.board import BOARD, CARDS, ROWS, STAGES, Board, Layout
from hermann_solver.compiled.keys import exact_key
from hermann_solver.compiled.moves import MOST_MOVES, legal_moves, play
from hermann_solver.evaluation.handmade import (
    Appraiser,
    Weights,
    cost_of,
    new_appraiser,
    pack_weights,
)
from hermann_solver.pool.real_moves import write_path
from hermann_solver.proof.prover import LONGEST_LINE, Prover, begin, prove
from hermann_solver.search import (
    EXHAUSTED,
    NO_LIMIT,
    OUT_OF_BUDGET,
    PAUSED,
    WON,
    GrowingSearch,
    Status,
    enlarged,
)
from hermann_solver.solving.transpositions import (
    BYTES_FOR_A_KEY,
    contains,
    enlarged_transpositions,
    insert,
    new_transpositions,
)

FIRST_ALLOWANCE = 2000  # the prover's positions for an ending
DELAY = 40  # what an ending costs more for each time that it has stayed unsettled

# Every position has an entry. Only an expanded one has a node, with its board.
ENTRY = np.dtype(
    [("parent", np.int32), ("next", np.int32), ("move", np.int16), ("tries", np.int16)]
)
NODE = np.dtype([("board", BOARD), ("entry", np.int32)], align=True)
NO_ENTRY = 0  # entry 0 is the start, which never waits

STATE = np.dtype(
    [
        *((name, np.int64) for name in ("positions", "entries", "nodes", "turn", "lowest_cost")),
        ("waiting", np.int64, STAGES),
        ("cheapest", np.int64, STAGES),  # no entry of the queue costs less
        ("moves", np.int16, MOST_MOVES),  # of the newest node
        ("count", np.int64),
        ("tried", np.int64),
        ("allowance", np.int64),  # positions for the ending that the prover is at
    ]
)


class _Tree(NamedTuple):
    state: Record
    transpositions: Records
    buckets: Integers  # by stage and cost, the start of a linked list of entries, newest first
    entries: Records
    nodes: Records
    prover: Prover
    weights: Weights
    appraiser: Appraiser


class BestFirst(GrowingSearch):
    bytes_for_a_position = NODE.itemsize + ENTRY.itemsize + BYTES_FOR_A_KEY

    def __init__(
        self, board: Board, layout: Layout, weights: Mapping[str, int], prover: Prover
    ) -> None:
        super().__init__()
        # No term counts to more than the number of cards.
        lowest = CARDS * sum(min(weight, 0) for weight in weights.values())
        highest = CARDS * sum(max(weight, 0) for weight in weights.values())
        self._layout = layout
        self._tree = _Tree(
            new_record(STATE),
            new_transpositions(self.room),
            np.zeros((STAGES, highest - lowest + 1), np.int32),
            np.zeros(self.room, ENTRY),
            np.empty(self.room, NODE),
            prover,
            pack_weights(weights),
            new_appraiser(),
        )
        self._tree.nodes[0] = (board, NO_ENTRY)
        self._tree.state["lowest_cost"] = lowest

    @property
    def positions(self) -> int:
        return int(self._tree.state["positions"])

    def line(self) -> Integers:
        tree = self._tree
        moves = []
        node = tree.nodes[tree.state["nodes"] - 1]
        while node["entry"] != NO_ENTRY:
            entry = tree.entries[node["entry"]]
            moves.append(entry["move"])
            node = tree.nodes[entry["parent"]]
        line = np.array(moves[::-1] + [0] * LONGEST_LINE, np.int16)
        path = tree.prover.path
        depth = tree.prover.state["depth"]
        return line[: write_path(path, depth, self._layout, line, len(moves))]

    def _step(self, pause_at: int, budget: int) -> Status:
        status = _search(self._tree, self._layout, min(pause_at, budget))
        return OUT_OF_BUDGET if status == PAUSED and self.positions == budget else status

    def _make_room(self, positions: int) -> None:
        tree = self._tree
        self._tree = tree._replace(
            transpositions=enlarged_transpositions(tree.transpositions, positions),
            entries=enlarged(tree.entries, tree.state["entries"], positions),
            nodes=enlarged(tree.nodes, tree.state["nodes"], positions),
        )


@kernel
def _search(tree: _Tree, layout: Layout, limit: int) -> Status:
    """Search on until the deal is settled, or the count of positions would pass `limit`."""
    state = tree.state
    if not state["entries"]:
        insert(tree.transpositions, exact_key(tree.nodes[0]["board"]))
        state["entries"], state["positions"] = 1, tree.nodes[0]["board"]["stage"] < ROWS
        _open(tree, layout)
    while True:
        if state["allowance"]:
            status = _play_ending(tree, layout, limit)
            if status == WON or state["allowance"]:
                return status
        elif state["tried"] < state["count"]:
            if not _try_move(tree, layout, limit):
                return PAUSED
        elif _make_next_node(tree, layout):
            _open(tree, layout)
        else:
            return EXHAUSTED


@inline
def _make_next_node(tree: _Tree, layout: Layout) -> bool:
    """From the cheapest entry of the next stage that has one. False if none has."""
    state = tree.state
    for _ in range(STAGES):
        state["turn"] += 1
        stage = state["turn"] % STAGES
        if state["waiting"][stage]:
            while tree.buckets[stage, state["cheapest"][stage]] == NO_ENTRY:
                state["cheapest"][stage] += 1
            node, cost = tree.nodes[state["nodes"]], state["cheapest"][stage]
            node["entry"] = tree.buckets[stage, cost]
            entry = tree.entries[node["entry"]]
            tree.buckets[stage, cost] = entry["next"]
            state["waiting"][stage] -= 1
            copy_record(node["board"], tree.nodes[entry["parent"]]["board"])
            play(node["board"], layout, entry["move"])
            return True
    return False


@inline
def _open(tree: _Tree, layout: Layout) -> None:
    """List the moves of the newest node, or hand it to the prover."""
    state, node = tree.state, tree.nodes[tree.state["nodes"]]
    state["nodes"] += 1
    if node["board"]["stage"] < ROWS:
        state["count"], state["tried"] = legal_moves(node["board"], layout, state["moves"]), 0
    else:
        begin(tree.prover, node["board"])
        allowance = FIRST_ALLOWANCE << tree.entries[node["entry"]]["tries"]
        state["allowance"] = NO_LIMIT if node["entry"] == NO_ENTRY else allowance


@inline
def _try_move(tree: _Tree, layout: Layout, limit: int) -> bool:
    """False if the move leads to a new position, and the limit allows none."""
    state = tree.state
    parent, move = state["nodes"] - 1, state["moves"][state["tried"]]
    child = tree.nodes[parent + 1]["board"]  # that node is free
    copy_record(child, tree.nodes[parent]["board"])
    play(child, layout, move)
    key = exact_key(child)
    if state["positions"] >= limit and not contains(tree.transpositions, key):
        return False
    state["tried"] += 1
    if insert(tree.transpositions, key):
        entry = tree.entries[state["entries"]]
        entry["parent"], entry["move"], entry["tries"] = parent, move, 0
        _enqueue(tree, layout, state["entries"], child)
        state["entries"] += 1
        state["positions"] += 1
    return True


@inline
def _play_ending(tree: _Tree, layout: Layout, limit: int) -> Status:
    """The allowance is 0 afterwards, unless the count of positions has reached `limit` first."""
    state, prover, node = tree.state, tree.prover, tree.nodes[tree.state["nodes"] - 1]
    prover.state["positions"] = 0
    status = prove(prover, layout, min(state["allowance"], limit - state["positions"]))
    state["positions"] += prover.state["positions"]
    state["allowance"] = state["allowance"] - prover.state["positions"] if status == PAUSED else 0
    if status == PAUSED and not state["allowance"]:
        tree.entries[node["entry"]]["tries"] += 1
        _enqueue(tree, layout, node["entry"], node["board"])
    return status


@kernel
def _enqueue(tree: _Tree, layout: Layout, number: int, board: Board) -> None:
    state, stage, entry = tree.state, board["stage"], tree.entries[number]
    cost = cost_of(board, layout, tree.weights, tree.appraiser) - state["lowest_cost"]
    cost = min(cost + DELAY * entry["tries"], tree.buckets.shape[1] - 1)
    entry["next"], tree.buckets[stage, cost] = tree.buckets[stage, cost], number
    if not state["waiting"][stage] or cost < state["cheapest"][stage]:
        state["cheapest"][stage] = cost
    state["waiting"][stage] += 1
