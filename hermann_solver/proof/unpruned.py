"""The reference prover: every legal move, and whole positions compared bit for bit.

It shares the rules with the other searches, and no reduction.
"""

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.splitmix import GOLDEN, mix
from hermann_solver.compiled.board import BOARD, CARDS, Board, Layout
from hermann_solver.compiled.column import length_of, top_run, without_top_run
from hermann_solver.compiled.moves import (
    MOST_MOVES,
    PILE,
    PackedMove,
    count_of,
    legal_moves,
    play,
    source_of,
    target_of,
)
from hermann_solver.plain.position import COLUMNS
from hermann_solver.search import (
    EXHAUSTED,
    OUT_OF_BUDGET,
    PAUSED,
    WON,
    GrowingSearch,
    Status,
    enlarged,
)

# Positions are numbered from 1. Those that wait to be expanded form a stack, through `below`.
NONE = 0
NODE = np.dtype(
    [("board", BOARD), ("parent", np.int32), ("below", np.int32), ("move", np.int16)], align=True
)
SLOT = np.dtype([("node", np.int32), ("hash", np.uint32)])
SHIFTS, UNCOVERS, PILES = range(3)
STATE = np.dtype([("positions", np.int64), ("top", np.int64), ("moves", np.int16, MOST_MOVES)])


class Unpruned(GrowingSearch):
    bytes_for_a_position = NODE.itemsize + 2 * SLOT.itemsize

    def __init__(self, board: Board, layout: Layout) -> None:
        super().__init__()
        self.layout, self.state = layout, new_record(STATE)
        self.nodes, self.slots = np.zeros(self.room, NODE), np.zeros(2 * self.room, SLOT)
        self.nodes[1]["board"] = board

    @property
    def positions(self) -> int:
        return int(self.state["positions"])

    def line(self) -> Integers:
        moves, node = [], self.nodes[self.positions]
        while node["parent"] != NONE:
            moves.append(node["move"])
            node = self.nodes[node["parent"]]
        return np.array(moves[::-1], np.int16)

    def _step(self, pause_at: int, budget: int) -> Status:
        return _search(self.state, self.layout, self.nodes, self.slots, pause_at, budget)

    def _make_room(self, positions: int) -> None:
        self.nodes = enlarged(self.nodes, self.positions + 1, positions + 2)
        old, self.slots = self.slots, np.zeros(2 * positions, SLOT)
        _copy_slots(old, self.slots)


@kernel
def _search(
    state: Record, layout: Layout, nodes: Records, slots: Records, pause_at: int, budget: int
) -> Status:
    if state["positions"] == 0:
        state["positions"] = state["top"] = _is_new(nodes, slots, 1)
    moves = state["moves"]
    while nodes[state["positions"]]["board"]["piled"] < CARDS:
        if state["top"] == NONE:
            return EXHAUSTED
        if state["positions"] >= pause_at:
            return PAUSED
        parent = state["top"]
        state["top"] = nodes[parent]["below"]
        count = legal_moves(nodes[parent]["board"], layout, moves)
        for urgency in SHIFTS, UNCOVERS, PILES:  # what is stacked last is expanded first
            for move in moves[:count]:
                if _urgency(nodes[parent]["board"], move) != urgency:
                    continue
                number = state["positions"] + 1
                child = nodes[number]
                child["board"] = nodes[parent]["board"]
                play(child["board"], layout, move)
                if not _is_new(nodes, slots, number):
                    continue
                if number > budget:
                    return OUT_OF_BUDGET
                child["parent"], child["below"], child["move"] = parent, state["top"], move
                state["positions"] = state["top"] = number
                if child["board"]["piled"] == CARDS:
                    return WON
    return WON


@inline
def _urgency(board: Board, move: PackedMove) -> int:
    """It only orders the moves, so that a win that is near is not missed."""
    if target_of(move) == PILE:
        return PILES
    column = board["columns"][source_of(move)]
    is_whole_run = count_of(move) == length_of(top_run(column))
    return UNCOVERS if is_whole_run and without_top_run(column) else SHIFTS


@inline
def _is_new(nodes: Records, slots: Records, number: int) -> bool:
    """Enter a node, unless an equal one is there. The hash only saves most comparisons."""
    board = nodes[number]["board"]
    total = np.uint64(board["stage"])
    for column in board["columns"]:
        total = (total ^ np.uint64(column)) * GOLDEN
        total ^= total >> np.uint64(32)
    hash_ = np.uint32(mix(total) >> np.uint64(32))
    at = _home(slots, hash_)
    while slots[at]["node"] != NONE:
        if slots[at]["hash"] == hash_ and _are_equal(nodes[slots[at]["node"]]["board"], board):
            return False
        at = at + 1 if at + 1 < len(slots) else 0
    slots[at]["node"], slots[at]["hash"] = number, hash_
    return True


@inline
def _are_equal(one: Board, other: Board) -> bool:
    differences = (one["piled"] ^ other["piled"]) | (one["needed"] ^ other["needed"])
    differences |= one["stage"] ^ other["stage"]
    for colour in range(2):
        differences |= one["aces"][colour] ^ other["aces"][colour]
    for index in range(COLUMNS):
        differences |= one["columns"][index] ^ other["columns"][index]
    return not differences


@inline
def _home(slots: Records, hash_: np.uint32) -> int:
    return int(np.int64((np.uint64(hash_) * np.uint64(len(slots))) >> np.uint64(32)))


@kernel
def _copy_slots(old: Records, new: Records) -> None:
    for slot in old:
        if slot["node"] != NONE:
            at = _home(new, slot["hash"])
            while new[at]["node"] != NONE:
                at = at + 1 if at + 1 < len(new) else 0
            new[at] = slot
