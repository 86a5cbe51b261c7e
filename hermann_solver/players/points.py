"""The player `points`: it tries every short line of steps, and counts what points.toml lists."""

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import has_bit
from dealkit.jit.kernel import Records, inline, kernel
from dealkit.jit.records import copy_record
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

# A state on the line that is being tried.
FRAME = np.dtype(
    [("pool", POOL), ("steps", np.int32, MOST_STEPS + 1), ("count", np.int32), ("tried", np.int32)],
    align=True,
)


@kernel
def write_next_moves(
    board: Board, seen: Layout, points: Weights, path: Records, line: Integers
) -> int:
    """Write the moves of the player's next step or deal, and return how many there are."""
    pool, spare = path[0]["pool"], path[1]
    enter_pool(pool, board, seen)
    step = _best_step(path, seen, points)
    copy_record(spare["pool"]["board"], board)
    spare["steps"][0] = 0
    mover = Mover(spare["pool"]["board"], seen, line, spare["steps"][:1])
    if step == DEALING:
        join_all(mover, pool)
        line[mover.length[0]] = DEAL
        return int(mover.length[0]) + 1
    if step != RESIGNING:
        make_step(mover, pool, step)
    return int(mover.length[0])


@inline
def _best_step(path: Records, seen: Layout, points: Weights) -> PoolStep:
    """The first step of the best line. Of equal lines the shortest wins, and then the first."""
    best, choice, start = (-(1 << 62), 0), RESIGNING, path[0]
    if start["pool"]["board"]["stage"] < ROWS and is_stuck(start["pool"], seen):
        best, choice = (points_of(start["pool"], seen, points) + points["deal"], 0), DEALING
    depth = start["tried"] = 0
    start["count"] = list_steps(start["pool"], seen, start["steps"])[0]
    while depth >= 0:
        frame, child = path[depth], path[depth + 1]
        if frame["tried"] == frame["count"]:
            depth -= 1
            continue
        step, pool = frame["steps"][frame["tried"]], child["pool"]
        frame["tried"] += 1
        copy_record(pool, frame["pool"])
        advance(pool, seen, step)
        source, score = step_source(step), points_of(pool, seen, points)
        turns = source != LOOSE and base_of(pool, source) == UNSEEN
        if turns:
            score += points["turn"] + points["face_down"] * buried_count(
                pool["board"]["columns"][source]
            )
        if (score, -depth - 1) > best:
            best, choice = (score, -depth - 1), start["steps"][start["tried"] - 1]
        if not turns and depth + 1 < points["steps"]:
            depth += 1
            child["count"], child["tried"] = list_steps(pool, seen, child["steps"])[0], 0
    return choice


@inline
def points_of(pool: Pool, seen: Layout, points: Weights) -> int:
    """The points that a state has by itself."""
    wanted, movable = wanted_cards(pool["board"], seen), 0
    cover = 0 if cards_above_zero(pool["loose"]) & wanted else DEEPEST_COVER
    for index in range(COLUMNS):
        column, depth = pool["board"]["columns"][index], 0
        movable += column != 0 and has_bit(pool["placeable"], base_of(pool, index))
        while column and depth < cover:
            run, column = take_run(seen, index, column)
            if cards_of(run) & wanted:
                cover = depth
            depth += 1
    total = points["space"] * pool["spaces"] + points["pile"] * pool["board"]["piled"]
    return int(total + points["movable"] * movable + points["cover"] * cover)
