"""Depth-first search with make and unmake. It wins few deals, but exhausts one in little memory."""

import numpy as np

from dealkit.kernel import Integers, Record, Records, inline, kernel, new_record
from hermann_solver.packed.board import BOARD, CARDS, ROWS, Board, Layout
from hermann_solver.packed.column import length_of, top_run
from hermann_solver.packed.keys import key_of
from hermann_solver.packed.moves import (
    DEAL,
    MOST_MOVES,
    PILE,
    Move,
    count_of,
    play,
    source_of,
    target_of,
)
from hermann_solver.search.base import (
    EXHAUSTED,
    OUT_OF_BUDGET,
    PAUSED,
    WON,
    Search,
    Status,
    enlarged,
)
from hermann_solver.search.reductions import sufficient_moves
from hermann_solver.search.table import enlarged_table, insert, new_table

# A move on the current path, with what it takes to unmake it.
FRAME = np.dtype(
    [
        ("source", np.int64),
        ("target", np.int64),
        ("move", np.int16),
        ("tried", np.int16),
        ("piled", np.int8),
        ("needed", np.int8),
        ("aces", np.int8, 2),
    ]
)

STATE = np.dtype(
    [
        ("board", BOARD),
        ("before_deal", np.int64, (ROWS, *BOARD["columns"].shape)),
        ("moves", np.int16, MOST_MOVES),
        ("depth", np.int64),
        ("positions", np.int64),
    ],
    align=True,
)


class DepthFirst(Search):
    def __init__(self, board: Board, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        self.state = new_record(STATE)
        self.state["board"] = board
        self.path = np.zeros(self.room, FRAME)
        self.table = new_table(self.room)

    @property
    def positions(self) -> int:
        return int(self.state["positions"])

    def line(self) -> list[Move]:
        return [int(move) for move in self.path["move"][: self.state["depth"]]]

    def _step(self, pause_at: int, budget: int) -> Status:
        return _search(self.state, self.layout, self.path, self.table, pause_at, budget)

    def _make_room(self, positions: int) -> None:
        self.table = enlarged_table(self.table, positions)
        self.path = enlarged(self.path, self.state["depth"] + 1, positions)


@kernel
def _search(
    state: Record, layout: Layout, path: Records, table: Records, pause_at: int, budget: int
) -> Status:
    board, moves = state["board"], state["moves"]
    if state["positions"] == 0:
        state["positions"] = insert(table, key_of(board))
    while board["piled"] < CARDS:
        if state["positions"] >= pause_at:
            return PAUSED
        # Generating the moves again is cheaper than keeping them along a path of millions.
        frame, count = path[state["depth"]], _ordered_moves(board, layout, moves)
        is_new = False
        while frame["tried"] < count and not is_new:
            _make(state, layout, frame, moves[frame["tried"]])
            frame["tried"] += 1
            is_new = insert(table, key_of(board))
            if not is_new:
                _unmake(state, frame)
        if is_new:
            if state["positions"] == budget:
                return OUT_OF_BUDGET
            state["positions"] += 1
            state["depth"] += 1
            path[state["depth"]]["tried"] = 0
        elif state["depth"] == 0:
            return EXHAUSTED
        else:
            state["depth"] -= 1
            _unmake(state, path[state["depth"]])
    return WON


@inline
def _make(state: Record, layout: Layout, frame: Record, move: Move) -> None:
    board = state["board"]
    frame["move"], frame["piled"], frame["needed"] = move, board["piled"], board["needed"]
    frame["aces"][0], frame["aces"][1] = board["aces"][0], board["aces"][1]
    if move == DEAL:
        for index, column in enumerate(board["columns"]):
            state["before_deal"][board["stage"], index] = column
    else:
        frame["source"] = board["columns"][source_of(move)]
        if target_of(move) != PILE:
            frame["target"] = board["columns"][target_of(move)]
    play(board, layout, move)


@inline
def _unmake(state: Record, frame: Record) -> None:
    board, move = state["board"], frame["move"]
    board["piled"], board["needed"] = frame["piled"], frame["needed"]
    board["aces"][0], board["aces"][1] = frame["aces"][0], frame["aces"][1]
    if move == DEAL:
        board["stage"] -= 1
        for index, column in enumerate(state["before_deal"][board["stage"]]):
            board["columns"][index] = column
    else:
        board["columns"][source_of(move)] = frame["source"]
        if target_of(move) != PILE:
            board["columns"][target_of(move)] = frame["target"]


@inline
def _ordered_moves(board: Board, layout: Layout, moves: Integers) -> int:
    count = sufficient_moves(board, layout, moves)
    for end in range(1, count):
        move, at = moves[end], end
        while at and _turn(board, moves[at - 1]) > _turn(board, move):
            moves[at] = moves[at - 1]
            at -= 1
        moves[at] = move
    return count


@inline
def _turn(board: Board, move: Move) -> int:
    """To the pile first, then whole runs onto cards, whole runs to spaces, the deal, the rest."""
    if move == DEAL:
        return 3
    if target_of(move) == PILE:
        return 0
    if count_of(move) < length_of(top_run(board["columns"][source_of(move)])):
        return 4
    return 1 if board["columns"][target_of(move)] else 2
