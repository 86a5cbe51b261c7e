"""Making a solution shorter, by cutting its detours and by beam searches.

Layer n of a beam holds, for each stage, the most promising positions that are n moves from the
start. The known solution's own position is always among them, so the beam cannot die out, and can
branch off from that solution anywhere.
"""

from threading import Event

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import Records, kernel
from hermann_solver.compiled.board import BOARD, CARDS, ROWS, Board, Layout
from hermann_solver.compiled.column import head_of, length_of, tail_of, top_run, without_top_run
from hermann_solver.compiled.keys import key_of
from hermann_solver.compiled.lines import without_detours
from hermann_solver.compiled.moves import (
    DEAL,
    MOST_MOVES,
    PILE,
    PackedMove,
    count_of,
    legal_moves,
    make_move,
    play,
    source_of,
    target_of,
    wanted_cards,
)
from hermann_solver.evaluation.handmade import (
    Appraiser,
    Weights,
    cost_of,
    new_appraiser,
    pack_weights,
)
from hermann_solver.evaluation.weights import DEFAULT_WEIGHTS
from hermann_solver.plain.position import COLUMNS
from hermann_solver.solving.transpositions import (
    enlarged_transpositions,
    insert,
    new_transpositions,
)

# The nodes that each pass may expand. A count and not a time, so that the result is repeatable.
PASSES = (5_000, 30_000, 150_000)

# The terms of weights.toml. A short solution wants more haste than a search does.
WEIGHTS = DEFAULT_WEIGHTS | {
    "unpiled": 300,
    "buried": 33,
    "blocker": 58,
    "king_blocker": 6,
    "link": -1,
    "variety": -1,
    "second_shortest": 1,
    "one_empty": -7,
}


def shorten(board: Board, layout: Layout, line: list[PackedMove], stop: Event) -> list[PackedMove]:
    line = without_detours(board, layout, line)
    for nodes in PASSES:
        if line and not stop.is_set():
            found = beam_around(board, layout, line, width=nodes // len(line))
            line = min(line, without_detours(board, layout, found), key=len)
    return line


SLACK = 25  # moves that the beam may stay in a stage after the known solution has left it
CHILDREN_FOR_A_NODE = 16  # on average; if there are more, the last nodes go without

THEN_PILE = 1 << 12  # a *step* is a move, and with this bit also piles the card that it uncovers

# `parent` numbers the nodes of all layers in a row.
NODE = np.dtype(
    [("board", BOARD), ("parent", np.int32), ("cost", np.int32), ("step", np.int16)], align=True
)


def beam_around(
    board: Board, layout: Layout, line: list[PackedMove], width: int
) -> list[PackedMove]:
    """A solution that is no longer than `line`."""
    deals = [moves for moves, move in enumerate(line, 1) if move == DEAL]
    closing = np.array([0] * (ROWS - len(deals)) + [at + SLACK for at in deals] + [len(line)])
    beam = _Beam(layout)
    layer = np.array([(board, 0, 0, 0)], NODE)
    awaited = layer[:0]  # reached by a step of two moves, and so due a layer later
    for moves, move in enumerate(line, 1):
        known = layer[:1].copy()
        known["parent"] = len(beam.parents)
        known["step"] = move
        play(known[0]["board"], layout, move)

        children = beam.expand(layer)
        takes_two = (children["step"] & THEN_PILE) != 0
        due = np.concatenate([children[~takes_two], awaited])
        awaited = children[takes_two]
        won = due[due["board"]["piled"] == CARDS]
        if len(won):
            return beam.line_to(won[0])
        due = due[closing[due["board"]["stage"]] >= moves]
        layer = np.concatenate([known, due[_best_of_each_stage(due, width)]])
    return line


def _best_of_each_stage(nodes: Records, width: int) -> Integers:
    order = np.argsort(nodes["cost"], kind="stable")
    stages = nodes["board"]["stage"][order]
    return np.concatenate([order[stages == stage][:width] for stage in range(ROWS, -1, -1)])


class _Beam:
    """What is remembered of the layers so far."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.appraiser = new_appraiser()
        self.weights = pack_weights(WEIGHTS)
        self.parents: list[int] = []
        self.steps: list[int] = []
        self.transpositions = new_transpositions(0)
        self.room = 0
        self.keys = 0

    def expand(self, layer: Records) -> Records:
        children = np.empty(CHILDREN_FOR_A_NODE * len(layer) + MOST_MOVES, NODE)
        if self.keys + len(children) > self.room:
            self.room = 2 * (self.keys + len(children))
            self.transpositions = enlarged_transpositions(self.transpositions, self.room)
        steps = np.empty(MOST_MOVES, np.int16)
        count = _expand(
            layer,
            self.layout,
            self.appraiser,
            self.weights,
            self.transpositions,
            steps,
            children,
        )
        children["parent"][:count] += len(self.parents)
        self.parents += layer["parent"].tolist()
        self.steps += layer["step"].tolist()
        self.keys += count
        return children[:count]

    def line_to(self, node: np.void) -> list[PackedMove]:
        steps = [int(node["step"])]
        parent = int(node["parent"])
        while parent:
            steps.append(self.steps[parent])
            parent = self.parents[parent]
        line = []
        for step in reversed(steps):
            line.append(step & ~THEN_PILE)
            if step & THEN_PILE:
                line.append(make_move(source_of(step), PILE, 1))
        return line


@kernel
def _expand(
    layer: Records,
    layout: Layout,
    appraiser: Appraiser,
    weights: Weights,
    transpositions: Records,
    steps: Integers,
    children: Records,
) -> int:
    count = 0
    for parent in range(len(layer)):
        if count + MOST_MOVES > len(children):
            break
        for step in steps[: promising_steps(layer[parent]["board"], layout, steps)]:
            children[count] = layer[parent]
            child = children[count]
            play(child["board"], layout, step & ~THEN_PILE)
            if step & THEN_PILE:
                play(child["board"], layout, make_move(source_of(step), PILE, 1))
            if insert(transpositions, key_of(child["board"])):
                child["parent"], child["step"] = parent, step
                child["cost"] = cost_of(child["board"], layout, weights, appraiser)
                count += 1
    return count


@kernel
def promising_steps(board: Board, layout: Layout, steps: Integers) -> int:
    """Write the steps worth trying into `steps`, and return how many there are."""
    columns = board["columns"]
    empty = heads = 0
    for index in range(COLUMNS):
        if columns[index]:
            heads |= 1 << head_of(top_run(columns[index]))
        else:
            empty |= 1 << index
    wanted = wanted_cards(board, layout)
    # Where a run lies matters only to a deal, and hardly with room to spare.
    place_matters = board["stage"] < ROWS and not empty & (empty - 1)

    kept = 0
    for move in steps[: legal_moves(board, layout, steps)]:
        step, target = int(move), target_of(move)
        if move != DEAL and target != PILE:
            column, to_empty = columns[source_of(move)], not columns[target]
            if to_empty and target != lowest_bit(empty):
                continue
            if count_of(move) < length_of(top_run(column)):
                uncovered = tail_of(top_run(column)) - count_of(move)
                # Splitting a run must make room for another.
                is_useful = (heads >> (uncovered + 1)) & 1 or not to_empty
                if (wanted >> uncovered) & 1:
                    step |= THEN_PILE
                elif not is_useful:
                    continue
            elif to_empty and not without_top_run(column) and not place_matters:
                continue
        steps[kept] = step
        kept += 1
    return kept
