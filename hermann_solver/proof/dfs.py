"""Depth-first search with make and unmake. It wins few deals, but exhausts one in little memory."""

from array import array
from collections.abc import Sequence
from itertools import chain

import numpy as np

from dealkit.jit.kernel import Integers, Record, Records, inline, kernel, new_record
from hermann_solver.compiled.board import BOARD, CARDS, ROWS, Board, Layout
from hermann_solver.compiled.column import length_of, top_run
from hermann_solver.compiled.moves import (
    DEAL,
    MOST_MOVES,
    PILE,
    Move,
    count_of,
    source_of,
    target_of,
)
from hermann_solver.compiled.steps import THEN_PILE, Step, as_moves, take_step
from hermann_solver.proof.reductions import class_key, sufficient_steps
from hermann_solver.search.base import (
    EXHAUSTED,
    OUT_OF_BUDGET,
    PAUSED,
    WON,
    Search,
    Status,
    enlarged,
)
from hermann_solver.search.transpositions import enlarged_transpositions, insert, new_transpositions

# A step on the current path, with what it takes to unmake it.
FRAME = np.dtype(
    [
        ("source", np.int64),
        ("target", np.int64),
        ("step", np.int16),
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
        ("steps", np.int16, MOST_MOVES),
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
        self.transpositions = new_transpositions(self.room)

    @property
    def positions(self) -> int:
        return int(self.state["positions"])

    def line(self) -> Sequence[Move]:
        steps = map(int, self.path["step"][: self.state["depth"]])
        return array("h", chain.from_iterable(map(as_moves, steps)))  # there may be millions

    def _step(self, pause_at: int, budget: int) -> Status:
        return _search(self.state, self.layout, self.path, self.transpositions, pause_at, budget)

    def _make_room(self, positions: int) -> None:
        self.transpositions = enlarged_transpositions(self.transpositions, positions)
        self.path = enlarged(self.path, self.state["depth"] + 1, positions)


@kernel
def _search(
    state: Record,
    layout: Layout,
    path: Records,
    transpositions: Records,
    pause_at: int,
    budget: int,
) -> Status:
    board, steps = state["board"], state["steps"]
    if state["positions"] == 0:
        state["positions"] = insert(transpositions, class_key(board, layout))
    while board["piled"] < CARDS:
        if state["positions"] >= pause_at:
            return PAUSED
        # Generating the steps again is cheaper than keeping them along a path of millions.
        frame, count = path[state["depth"]], _ordered_steps(board, layout, steps)
        is_new = False
        while frame["tried"] < count and not is_new:
            _make(state, layout, frame, steps[frame["tried"]])
            frame["tried"] += 1
            is_new = insert(transpositions, class_key(board, layout))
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
def _make(state: Record, layout: Layout, frame: Record, step: Step) -> None:
    board = state["board"]
    frame["step"], frame["piled"], frame["needed"] = step, board["piled"], board["needed"]
    frame["aces"][0], frame["aces"][1] = board["aces"][0], board["aces"][1]
    if step == DEAL:
        for index, column in enumerate(board["columns"]):
            state["before_deal"][board["stage"], index] = column
    else:
        frame["source"] = board["columns"][source_of(step)]
        if target_of(step) != PILE:
            frame["target"] = board["columns"][target_of(step)]
    take_step(board, layout, step)


@inline
def _unmake(state: Record, frame: Record) -> None:
    board, step = state["board"], frame["step"]
    board["piled"], board["needed"] = frame["piled"], frame["needed"]
    board["aces"][0], board["aces"][1] = frame["aces"][0], frame["aces"][1]
    if step == DEAL:
        board["stage"] -= 1
        for index, column in enumerate(state["before_deal"][board["stage"]]):
            board["columns"][index] = column
    else:
        board["columns"][source_of(step)] = frame["source"]
        if target_of(step) != PILE:
            board["columns"][target_of(step)] = frame["target"]


@inline
def _ordered_steps(board: Board, layout: Layout, steps: Integers) -> int:
    count = sufficient_steps(board, layout, steps)
    for end in range(1, count):
        step, at = steps[end], end
        while at and _turn(board, steps[at - 1]) > _turn(board, step):
            steps[at] = steps[at - 1]
            at -= 1
        steps[at] = step
    return count


@inline
def _turn(board: Board, step: Step) -> int:
    """To the pile first, then whole runs onto cards, whole runs to spaces, the deal, the rest."""
    if step == DEAL:
        return 3
    if target_of(step) == PILE or step & THEN_PILE:
        return 0
    if count_of(step) < length_of(top_run(board["columns"][source_of(step)])):
        return 4
    return 1 if board["columns"][target_of(step)] else 2
