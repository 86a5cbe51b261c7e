"""Best-first search. It serves the stages in turn, so that none of them starves the others."""

from typing import NamedTuple

import numpy as np

from dealkit.kernel import Integers, Record, Records, inline, kernel, new_record
from hermann_solver.packed.board import BOARD, CARDS, STAGES, Board, Layout
from hermann_solver.packed.keys import key_of
from hermann_solver.packed.moves import MOST_MOVES, Move, play
from hermann_solver.search.base import (
    EXHAUSTED,
    OUT_OF_BUDGET,
    PAUSED,
    WON,
    Search,
    Status,
    enlarged,
)
from hermann_solver.search.frontier import ENTRY, NO_ENTRY, new_queues, pop, push
from hermann_solver.search.handmade import Weights, cost_of
from hermann_solver.search.reductions import sufficient_moves
from hermann_solver.search.table import enlarged_table, insert, new_table

STATE = np.dtype(
    [
        ("positions", np.int64),
        ("expanded", np.int64),
        ("stage", np.int64),  # the one that was served last
        ("moves", np.int16, MOST_MOVES),
    ]
)


class Tree(NamedTuple):
    """Every position has an entry. Only an expanded one has a board, and a note of its entry."""

    table: Records
    queues: Record
    entries: Records
    boards: Records
    entry_of_board: Integers


class BestFirst(Search):
    def __init__(self, board: Board, layout: Layout, weights: Weights) -> None:
        super().__init__()
        self.layout, self.weights = layout, weights
        self.state = new_record(STATE)
        self.tree = Tree(
            new_table(self.room),
            new_queues(),
            np.empty(self.room, ENTRY),
            np.empty(self.room, BOARD),
            np.zeros(self.room, np.int32),
        )
        self.tree.boards[0] = board

    @property
    def positions(self) -> int:
        return int(self.state["positions"])

    def line(self) -> list[Move]:
        moves, entry = [], self.positions - 1
        parents, entry_moves = self.tree.entries["parent"], self.tree.entries["move"]
        while entry:
            moves.append(int(entry_moves[entry]))
            entry = self.tree.entry_of_board[parents[entry]]
        return moves[::-1]

    def _step(self, pause_at: int, budget: int) -> Status:
        return _search(self.state, self.tree, self.layout, self.weights, pause_at, budget)

    def _make_room(self, positions: int) -> None:
        tree, expanded = self.tree, self.state["expanded"]
        self.tree = Tree(
            enlarged_table(tree.table, positions),
            tree.queues,
            enlarged(tree.entries, self.positions, positions),
            enlarged(tree.boards, expanded, positions),
            enlarged(tree.entry_of_board, expanded, positions),
        )


@kernel
def _search(
    state: Record, tree: Tree, layout: Layout, weights: Weights, pause_at: int, budget: int
) -> Status:
    if state["positions"] == 0:
        state["positions"] = insert(tree.table, key_of(tree.boards[0]))
        if tree.boards[0]["piled"] == CARDS:
            return WON
    while state["positions"] < pause_at:
        if state["expanded"] and not _take_next(state, tree, layout):
            return EXHAUSTED
        status = _expand(state, tree, layout, weights, budget)
        if status != PAUSED:
            return status
    return PAUSED


@inline
def _take_next(state: Record, tree: Tree, layout: Layout) -> bool:
    """Give a board to the cheapest position of the next stage that has any."""
    for _ in range(STAGES):
        state["stage"] = (state["stage"] + 1) % STAGES
        entry = pop(tree.queues, tree.entries, state["stage"])
        if entry != NO_ENTRY:
            node = state["expanded"]
            tree.entry_of_board[node] = entry
            tree.boards[node] = tree.boards[tree.entries[entry]["parent"]]
            play(tree.boards[node], layout, tree.entries[entry]["move"])
            return True
    return False


@inline
def _expand(state: Record, tree: Tree, layout: Layout, weights: Weights, budget: int) -> Status:
    node, moves = state["expanded"], state["moves"]
    state["expanded"] += 1
    child = tree.boards[node + 1]  # free until the next expansion
    for move in moves[: sufficient_moves(tree.boards[node], layout, moves)]:
        tree.boards[node + 1] = tree.boards[node]
        play(child, layout, move)
        if not insert(tree.table, key_of(child)):
            continue
        entry = state["positions"]
        if entry == budget:
            return OUT_OF_BUDGET
        state["positions"] += 1
        tree.entries[entry]["parent"], tree.entries[entry]["move"] = node, move
        if child["piled"] == CARDS:
            return WON
        push(tree.queues, tree.entries, entry, child["stage"], cost_of(child, layout, weights))
    return PAUSED
