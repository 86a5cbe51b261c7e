"""Complete best-first search on the hand-made evaluation.

It keeps a queue for each stage and serves them in turn, so that no stage starves the others. A
position of the last stage is an *ending*, and goes to the prover. One that the prover does not
settle goes back into its queue, and gets twice as many positions the next time.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, Record, Records, inline, kernel, new_record
from hermann_solver.compiled.board import CARDS, ROWS, STAGES, Board, Layout
from hermann_solver.compiled.keys import exact_key
from hermann_solver.compiled.moves import legal_moves
from hermann_solver.evaluation.handmade import APPRAISAL, Weights, cost_of, pack_weights
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.real_moves import write_path
from hermann_solver.proof.prover import LONGEST_LINE, Prover, begin, prove_within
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
from hermann_solver.solving.transpositions import BYTES_FOR_A_KEY, enlarged_transpositions, insert
from hermann_solver.solving.tree import (
    ENTRY,
    NO_ENTRY,
    NODE,
    Tree,
    make_child,
    new_queues,
    new_tree,
    open_cheapest,
    push,
    record_entry,
    write_line,
)

FIRST_ALLOWANCE = 2000  # the prover's positions for an ending
DELAY = 40  # what an ending costs more for each time that it has stayed unsettled

PROGRESS = np.dtype(
    [(name, np.int64) for name in ("positions", "turn", "moves", "tried", "allowance")]
)


class _Tools(NamedTuple):
    progress: Record
    prover: Prover
    weights: Weights
    appraisals: Records
    lowest_cost: int


class BestFirst(GrowingSearch):
    bytes_for_a_position = NODE.itemsize + ENTRY.itemsize + BYTES_FOR_A_KEY

    def __init__(
        self, board: Board, layout: Layout, weights: Mapping[str, int], prover: Prover
    ) -> None:
        super().__init__()
        # No term counts to more than the number of cards.
        lowest = CARDS * sum(min(weight, 0) for weight in weights.values())
        highest = CARDS * sum(max(weight, 0) for weight in weights.values())
        self._layout, self._tree = (
            layout,
            new_tree(self.room, new_queues(STAGES, highest - lowest + 1)),
        )
        self._tree.nodes[0], self._tree.entries[NO_ENTRY] = (board, NO_ENTRY), 0
        appraisals = np.zeros(COLUMNS, APPRAISAL)
        self._tools = _Tools(
            new_record(PROGRESS), prover, pack_weights(weights), appraisals, lowest
        )

    @property
    def positions(self) -> int:
        return int(self._tools.progress["positions"])

    def line(self) -> Integers:
        tree, prover = self._tree, self._tools.prover
        line = np.empty(tree.state["expanded"] + LONGEST_LINE, np.int16)
        start = write_line(tree, tree.nodes[tree.state["expanded"] - 1]["entry"], line)
        return line[: write_path(prover.path, prover.state["depth"], self._layout, line, start)]

    def _step(self, pause_at: int, budget: int) -> Status:
        status = _search(self._tree, self._layout, self._tools, min(pause_at, budget))
        return OUT_OF_BUDGET if status == PAUSED and self.positions == budget else status

    def _make_room(self, positions: int) -> None:
        tree = self._tree
        self._tree = tree._replace(
            transpositions=enlarged_transpositions(tree.transpositions, positions),
            entries=enlarged(tree.entries, tree.state["positions"], positions),
            nodes=enlarged(tree.nodes, tree.state["expanded"], positions),
        )


@kernel
def _search(tree: Tree, layout: Layout, tools: _Tools, limit: int) -> Status:
    """Search on until the deal is settled, or the count of positions would pass `limit`."""
    progress = tools.progress
    if not tree.state["positions"]:
        insert(tree.transpositions, exact_key(tree.nodes[0]["board"]))
        tree.state["positions"], progress["positions"] = 1, tree.nodes[0]["board"]["stage"] < ROWS
        _open(tree, layout, tools)
    while True:
        if progress["allowance"]:
            status = _play_ending(tree, layout, tools, limit)
            if status == WON or progress["allowance"]:
                return status
        elif progress["tried"] < progress["moves"]:
            if progress["positions"] >= limit:
                return PAUSED
            _try_move(tree, layout, tools)
        elif _open_cheapest_in_turn(tree, layout, progress):
            _open(tree, layout, tools)
        else:
            return EXHAUSTED


@inline
def _open_cheapest_in_turn(tree: Tree, layout: Layout, progress: Record) -> bool:
    for _ in range(STAGES):
        progress["turn"] += 1
        if open_cheapest(tree, layout, progress["turn"] % STAGES):
            return True
    return False


@kernel
def _open(tree: Tree, layout: Layout, tools: _Tools) -> None:
    """List the moves of the newest node, or hand it to the prover."""
    node, progress = tree.nodes[tree.state["expanded"]], tools.progress
    tree.state["expanded"] += 1
    if node["board"]["stage"] < ROWS:
        progress["moves"], progress["tried"] = (
            legal_moves(node["board"], layout, tree.state["steps"]),
            0,
        )
    else:
        begin(tools.prover, node["board"])
        doublings = tree.entries[node["entry"]]["value"]
        progress["allowance"] = (
            NO_LIMIT if node["entry"] == NO_ENTRY else FIRST_ALLOWANCE << doublings
        )


@inline
def _try_move(tree: Tree, layout: Layout, tools: _Tools) -> None:
    node, move = tree.state["expanded"] - 1, tree.state["steps"][tools.progress["tried"]]
    tools.progress["tried"] += 1
    child = make_child(tree, layout, node, move)
    if insert(tree.transpositions, exact_key(child)):
        tools.progress["positions"] += 1
        entry = record_entry(tree, node, move)
        tree.entries[entry]["value"] = 0
        _wait(tree, layout, tools, entry, child)


@inline
def _play_ending(tree: Tree, layout: Layout, tools: _Tools, limit: int) -> Status:
    progress, node = tools.progress, tree.nodes[tree.state["expanded"] - 1]
    status = prove_within(tools.prover, layout, progress, limit)
    if status == PAUSED and not progress["allowance"]:
        tree.entries[node["entry"]]["value"] += 1
        _wait(tree, layout, tools, node["entry"], node["board"])
    return status


@kernel
def _wait(tree: Tree, layout: Layout, tools: _Tools, entry: int, board: Board) -> None:
    cost = cost_of(board, layout, tools.weights, tools.appraisals) - tools.lowest_cost
    push(
        tree.queues,
        tree.entries,
        board["stage"],
        entry,
        cost + DELAY * tree.entries[entry]["value"],
    )
