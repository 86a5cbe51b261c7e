"""The player `points`: it tries every short line of steps, and counts what points.toml lists."""

from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import has_bit
from dealkit.jit.kernel import Records, inline, kernel
from dealkit.jit.records import copy_record, on_stack
from hermann_solver.compiled.board import ROWS, Board, Layout, take_run
from hermann_solver.compiled.column import UNSEEN, buried_count, cards_of
from hermann_solver.compiled.moves import DEAL, wanted_cards
from hermann_solver.evaluation.handmade import Weights
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.real_moves import Mover, join_all, make_step
from hermann_solver.pool.states import (
    LOOSE,
    MOST_STEPS,
    POOL,
    Pool,
    PoolStep,
    advance,
    base_of,
    cards_above_zero,
    enter_pool,
    is_stuck,
    list_steps,
    step_source,
)

DEEPEST_COVER = 4
DEALING, RESIGNING = -1, -2  # in place of a step
ALL_TRIED = -1  # in place of a line's length

# A state on the line that is being tried. A *path* has one for each length, from 0 on.
FRAME = np.dtype(
    [("pool", POOL), ("steps", np.int32, MOST_STEPS + 1), ("count", np.int32), ("tried", np.int32)],
    align=True,
)
_WRITTEN = np.dtype([("length", np.int32, (1,))])  # of a Mover


class Terms(NamedTuple):
    """How often a line has each thing that points.toml lists."""

    turn: int
    space: int
    pile: int
    movable: int
    cover: int
    deal: int
    face_down: int


@kernel
def write_next_moves(
    board: Board, seen: Layout, points: Weights, path: Records, line: Integers
) -> int:
    """Write the moves of the player's next step or deal, and return how many there are."""
    best, choice = (-(1 << 62), 0), RESIGNING
    length = first_line(path, board, seen, points)
    while length != ALL_TRIED:
        rank = rank_of(terms_of(path, length, seen), length, points)
        if rank > best:
            best, choice = rank, step_at(path, 0) if length else DEALING
        length = next_line(path, length, seen, points)
    if choice == RESIGNING:
        return 0
    spare = path[1]["pool"]["board"]
    copy_record(spare, board)
    return write_step(spare, seen, path[0]["pool"], choice, line)


@kernel
def write_step(board: Board, seen: Layout, pool: Pool, step: PoolStep, line: Integers) -> int:
    """Write the moves of a step or of DEALING, and return how many. All but a deal are made."""
    written = on_stack(_WRITTEN)["length"][:]
    written[0] = 0
    mover = Mover(board, seen, line, written)
    if step == DEALING:
        join_all(mover, pool)
        line[written[0]] = DEAL
        return int(written[0]) + 1
    make_step(mover, pool, step)
    return int(written[0])


@inline
def first_line(path: Records, board: Board, seen: Layout, points: Weights) -> int:
    """Put the first line into `path`, and return its length. Dealing is the line of no step."""
    pool = path[0]["pool"]
    enter_pool(pool, board, seen)
    if board["stage"] < ROWS and is_stuck(pool, seen):
        return 0
    return next_line(path, 0, seen, points)


@inline
def next_line(path: Records, length: int, seen: Layout, points: Weights) -> int:
    """Put the line after this one into `path`, and return its length."""
    frame = path[length]
    frame["count"] = frame["tried"] = 0
    if length < points["steps"] and not _turns_a_card(path, length):
        frame["count"] = list_steps(frame["pool"], seen, frame["steps"])[0]
    while path[length]["tried"] == path[length]["count"]:
        if not length:
            return ALL_TRIED
        length -= 1
    path[length]["tried"] += 1
    pool = path[length + 1]["pool"]
    copy_record(pool, path[length]["pool"])
    advance(pool, seen, step_at(path, length))
    return length + 1


@inline
def step_at(path: Records, place: int) -> PoolStep:
    return int(path[place]["steps"][path[place]["tried"] - 1])


@inline
def _turns_a_card(path: Records, length: int) -> bool:
    if not length:
        return False
    source = step_source(step_at(path, length - 1))
    return source != LOOSE and base_of(path[length]["pool"], source) == UNSEEN


@inline
def terms_of(path: Records, length: int, seen: Layout) -> Terms:
    pool = path[length]["pool"]
    board = pool["board"]
    wanted, movable = wanted_cards(board, seen), 0
    cover = 0 if cards_above_zero(pool["loose"]) & wanted else DEEPEST_COVER
    for index in range(COLUMNS):
        column, depth = board["columns"][index], 0
        movable += column != 0 and has_bit(pool["placeable"], base_of(pool, index))
        while column and depth < cover:
            run, column = take_run(seen, index, column)
            if cards_of(run) & wanted:
                cover = depth
            depth += 1
    turn = face_down = 0
    if _turns_a_card(path, length):
        turn = 1
        face_down = buried_count(board["columns"][step_source(step_at(path, length - 1))])
    piled = board["piled"] - path[0]["pool"]["board"]["piled"]
    return Terms(turn, pool["spaces"], piled, movable, cover, 0 if length else 1, face_down)


@inline
def rank_of(terms: Terms, length: int, points: Weights) -> tuple[int, int]:
    """The points, and then what settles a tie. Of lines that rank alike, the first is the best."""
    total = (
        points["turn"] * terms.turn
        + points["space"] * terms.space
        + points["pile"] * terms.pile
        + points["movable"] * terms.movable
        + points["cover"] * terms.cover
        + points["deal"] * terms.deal
        + points["face_down"] * terms.face_down
    )
    return int(total), -length
