"""The prover: a complete depth-first search over the states of the pool.

No step can be undone, so no state lies twice on a path. An *arrival* is a real position that the
search starts from, or that a deal leads to. With open runs, each stands for many positions.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.records import copy_record
from dealkit.system.threads import one_for_each_thread
from hermann_solver.compiled.board import CARDS, ROWS, Board, Layout
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.odometer import next_pass
from hermann_solver.pool.states import (
    fill_pool,
)
from hermann_solver.proof.frames import (
    FRAME,
    arrive,
    end_step,
    expand,
    has_a_child,
    make_child,
    pass_barred_child,
    pass_child,
    write_arrangements,
)
from hermann_solver.proof.inner_patterns import (
    InnerPatterns,
    forget_inner_patterns,
    learn_inner_pattern,
    matches_inner_pattern,
    new_inner_patterns,
)
from hermann_solver.proof.open_runs import (
    OpenRuns,
)
from hermann_solver.proof.patterns import (
    CURSOR,
    forget_patterns,
    learn_pattern,
    matches_pattern,
    new_patterns,
)
from hermann_solver.proof.pruning import (
    still_asleep,
)
from hermann_solver.proof.refutations import (
    RESERVE,
    Refuted,
    forget_refuted,
    is_refuted,
    new_refuted,
    remember,
    slot_and_check,
)
from hermann_solver.search import EXHAUSTED, PAUSED, WON, Status

# Each card comes loose and is piled. A deal can make a base again in every cleared column.
LONGEST_PATH = 2 * CARDS + ROWS * (1 + COLUMNS) + 2
LONGEST_LINE = 4 * COLUMNS * LONGEST_PATH  # in real moves

STATE = np.dtype([("positions", np.int64), ("depth", np.int64)])


class Prover(NamedTuple):
    state: Record
    path: Records
    refuted: Refuted
    patterns: Records
    cursors: Records
    inner_patterns: InnerPatterns


def new_prover() -> Prover:
    return Prover(
        state=new_record(STATE),
        path=new_path(),
        refuted=new_refuted(),
        patterns=new_patterns(),
        cursors=np.zeros(RESERVE + 1, CURSOR),
        inner_patterns=new_inner_patterns(),
    )


@one_for_each_thread
def own_prover() -> Prover:
    """The calling thread's. Allocating one takes longer than most endings do."""
    return new_prover()


def second_prover(prover: Prover, path: Records) -> Prover:
    """Another prover, with a path of its own. Each knows what the other has refuted."""
    return prover._replace(state=new_record(STATE), path=path)


def new_path() -> Records:
    return np.zeros(LONGEST_PATH + 1, FRAME)


@kernel
def forget(prover: Prover) -> None:
    """Make the prover ready for a deal."""
    prover.state["positions"] = 0
    forget_refuted(prover.refuted)
    forget_patterns(prover.patterns)
    forget_inner_patterns(prover.inner_patterns)


@kernel
def begin(prover: Prover, board: Board) -> None:
    """Turn to a position of the same deal. What was refuted so far stays known."""
    prover.state["depth"] = 0
    root = prover.path[0]
    root["count"], root["tried"], root["may_deal"] = 0, 0, True
    copy_record(root["arrangement"], board)


@kernel
def prove(prover: Prover, layout: Layout, limit: int) -> Status:
    """Search on until the position is settled, or the count of positions would pass `limit`."""
    state, path = prover.state, prover.path
    while True:
        depth = state["depth"]
        frame, child = path[depth], path[depth + 1]
        open_runs = path[frame["holder"]]["open_runs"]

        # 1. A state without another child is refuted.
        if frame["tried"] == frame["count"] and not frame["may_deal"]:
            if depth == 0:
                return EXHAUSTED
            _learn(prover, frame, open_runs, layout)
            state["depth"] -= 1
            pass_child(path, depth - 1, layout, frame["pool"]["board"], frame["dependencies"])
            continue

        # 2. Make the next child by a step, or else by a deal, which a pattern may refute.
        child["is_arrival"], child["holder"] = frame["tried"] == frame["count"], frame["holder"]
        if not child["is_arrival"]:
            step, pool = frame["steps"][frame["tried"]], frame["pool"]
            if not has_a_child(frame, open_runs, layout):
                end_step(frame, layout)
                continue
            if not make_child(path, depth, layout):
                pass_barred_child(frame, child["open_runs"], layout)
                continue
            asleep = frame["dependencies"]["asleep"] | frame["loosened"]
            asleep = still_asleep(pool, step, asleep)
        elif state["positions"] >= limit:
            return PAUSED
        elif not arrive(path, depth, layout):
            frame["may_deal"] = next_pass(frame["odometer"], 0)
            continue
        else:
            arrival, unread, asleep = child["arrival"], child["dependencies"]["unread"], 0
            open_runs = path[child["holder"]]["open_runs"]
            if matches_pattern(prover.patterns, arrival, open_runs, layout, prover.cursors, unread):
                state["positions"] += 1
                pass_child(path, depth, layout, arrival, child["dependencies"])
                continue
            fill_pool(child["pool"], arrival, layout)

        # 3. The child's state may have been refuted before, with no other steps asleep.
        open_runs = path[child["holder"]]["open_runs"]
        if _is_known(prover, child, open_runs, asleep):
            state["positions"] += child["is_arrival"]
            pass_child(path, depth, layout, child["pool"]["board"], child["dependencies"])
            continue

        # 4. It is new, so go down into it.
        if state["positions"] >= limit:
            return PAUSED
        state["positions"] += 1
        state["depth"] += 1
        if child["pool"]["board"]["piled"] == CARDS:
            write_arrangements(path[: depth + 2], open_runs)
            return WON
        expand(child, open_runs, layout, asleep)


@inline
def is_refuted_by_pattern(prover: Prover, board: Board, layout: Layout) -> bool:
    root = prover.path[0]  # it has no open run
    unused = root["dependencies"]["unread"]
    return matches_pattern(
        prover.patterns, board, root["open_runs"], layout, prover.cursors, unused
    )


@inline
def _learn(prover: Prover, frame: Record, open_runs: OpenRuns, layout: Layout) -> None:
    pool, dependencies = frame["pool"], frame["dependencies"]
    if pool["board"]["stage"] < ROWS:
        learn_inner_pattern(prover.inner_patterns, pool, open_runs, dependencies)
    else:
        remember(prover.refuted, frame["slot"], frame["check"], dependencies)
    if frame["is_arrival"]:
        learn_pattern(prover.patterns, frame["arrival"], open_runs, layout, dependencies)


@inline
def _is_known(prover: Prover, frame: Record, open_runs: OpenRuns, asleep: int) -> bool:
    """Whether an earlier refutation holds for the state. If so, the frame gets its dependencies."""
    pool, dependencies = frame["pool"], frame["dependencies"]
    if pool["board"]["stage"] < ROWS:
        return matches_inner_pattern(prover.inner_patterns, pool, open_runs, asleep, dependencies)
    slot, check = frame["slot"], frame["check"] = slot_and_check(prover.refuted, pool, open_runs)
    known = prover.refuted.slots[slot]["dependencies"]
    if not is_refuted(prover.refuted, slot, check) or known["asleep"] & ~asleep:
        return False
    copy_record(dependencies, known)
    return True
