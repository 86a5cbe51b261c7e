"""The prover: a complete depth-first search over the states of the pool.

No step can be undone, so no state lies twice on a path. An *arrival* is a real position that the
search starts from, or that a deal leads to.
"""

import threading
from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import has_bit
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from hermann_solver.compiled.board import BOARD, CARDS, ROWS, Board, Layout
from hermann_solver.compiled.column import SERIES, head_of, tail_of
from hermann_solver.compiled.moves import DEAL, play
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.arrangements import ARRANGEMENT, first_arrangement, next_arrangement
from hermann_solver.pool.states import (
    LOOSE,
    MOST_STEPS,
    POOL,
    Pool,
    PoolStep,
    can_be_undone,
    fill_pool,
    first_card,
    is_piling,
    last_card,
    list_steps,
    may_deal,
    step_source,
    take_pool_step,
)
from hermann_solver.proof.patterns import (
    CURSOR,
    forget_patterns,
    learn_pattern,
    matches_pattern,
    new_patterns,
)
from hermann_solver.proof.pruning import (
    NOT_IDLE,
    falls_asleep,
    run_exposed_idly,
    still_asleep,
    was_harmless,
)
from hermann_solver.proof.refutations import (
    DEPENDENCIES,
    RESERVE,
    Dependencies,
    Refuted,
    add_dependencies,
    forget_refuted,
    is_refuted,
    new_refuted,
    remember,
    slot_and_check,
    start_dependencies,
)
from hermann_solver.search import EXHAUSTED, PAUSED, WON, Status

# Each card comes loose and is piled. A deal can make a base again in every cleared column.
LONGEST_PATH = 2 * CARDS + ROWS * (1 + COLUMNS) + 2
LONGEST_LINE = 4 * COLUMNS * LONGEST_PATH  # in real moves

# A state on the path. The first frame has no state, and the start is its only child.
FRAME = np.dtype(
    [
        ("pool", POOL),
        ("dependencies", DEPENDENCIES),
        ("count", np.int16),  # of the steps
        ("tried", np.int16),
        ("loosened", np.int16),  # the columns whose bases those have put on a place
        ("may_deal", np.bool_),  # after the steps, from `arrangement`
        ("is_arrival", np.bool_),
        ("steps", np.int32, MOST_STEPS + 1),
        ("arrival", BOARD),
        ("arrangement", ARRANGEMENT),
    ],
    align=True,
)
STATE = np.dtype([("positions", np.int64), ("depth", np.int64)])


class Prover(NamedTuple):
    state: Record
    path: Records
    refuted: Refuted
    patterns: Records
    cursors: Records


def new_prover() -> Prover:
    patterns, cursors = new_patterns(), np.zeros(RESERVE + 1, CURSOR)
    return Prover(new_record(STATE), new_path(), new_refuted(), patterns, cursors)


_of_threads = threading.local()


def own_prover() -> Prover:
    """The calling thread's. Allocating one takes longer than most endings do."""
    if not hasattr(_of_threads, "prover"):
        _of_threads.prover = new_prover()
    prover: Prover = _of_threads.prover
    return prover


def second_prover(prover: Prover) -> Prover:
    """Another prover, with a path of its own. Each knows what the other has refuted."""
    return prover._replace(state=new_record(STATE), path=new_path())


def new_path() -> Records:
    return np.zeros(LONGEST_PATH + 1, FRAME)


@kernel
def forget(prover: Prover) -> None:
    """Make the prover ready for a deal."""
    prover.state["positions"] = 0
    forget_refuted(prover.refuted)
    forget_patterns(prover.patterns)


@kernel
def begin(prover: Prover, board: Board) -> None:
    """Turn to a position of the same deal. What was refuted so far stays known."""
    prover.state["depth"] = 0
    root = prover.path[0]
    root["count"], root["tried"], root["may_deal"] = 0, 0, True
    root["arrangement"]["board"], root["arrangement"]["count"] = board, 0


@kernel
def prove(prover: Prover, layout: Layout, limit: int) -> Status:
    """Search on until the position is settled, or the count of positions would pass `limit`."""
    state, path = prover.state, prover.path
    while True:
        frame, child = path[state["depth"]], path[state["depth"] + 1]

        # 1. A state without another child is refuted.
        if frame["tried"] == frame["count"] and not frame["may_deal"]:
            if state["depth"] == 0:
                return EXHAUSTED
            remember(prover.refuted, frame["pool"], frame["dependencies"])
            if frame["is_arrival"]:
                learn_pattern(prover.patterns, frame["arrival"], layout, frame["dependencies"])
            state["depth"] -= 1
            _pass_child(path[state["depth"]], layout, frame["pool"]["board"], frame["dependencies"])
            continue

        # 2. Make the next child by a step, or else by a deal, which a pattern may refute.
        child["is_arrival"] = frame["tried"] == frame["count"]
        if not child["is_arrival"]:
            step, pool = frame["steps"][frame["tried"]], frame["pool"]
            child["pool"] = pool
            take_pool_step(child["pool"], layout, step)
            asleep = frame["dependencies"]["asleep"] | frame["loosened"]
            asleep = still_asleep(pool, step, asleep)
        elif state["positions"] >= limit:
            return PAUSED
        else:
            arrival, unread = child["arrival"], child["dependencies"]["unread"]
            child["arrival"], asleep = frame["arrangement"]["board"], 0
            if state["depth"]:
                play(arrival, layout, DEAL)
            if matches_pattern(prover.patterns, arrival, layout, prover.cursors, unread):
                state["positions"] += 1
                _pass_child(frame, layout, arrival, child["dependencies"])
                continue
            fill_pool(child["pool"], arrival, layout)

        # 3. The child's state may have been refuted before, with no other steps asleep.
        slot, check = slot_and_check(prover.refuted, child["pool"])
        known = prover.refuted.slots[slot]["dependencies"]
        if is_refuted(prover.refuted, slot, check) and not known["asleep"] & ~asleep:
            state["positions"] += child["is_arrival"]
            _pass_child(frame, layout, child["pool"]["board"], known)
            continue

        # 4. It is new, so go down into it.
        if state["positions"] >= limit:
            return PAUSED
        state["positions"] += 1
        state["depth"] += 1
        if child["pool"]["board"]["piled"] == CARDS:
            return WON
        _open(child, layout, asleep)


@inline
def is_refuted_by_pattern(prover: Prover, board: Board, layout: Layout) -> bool:
    unused = prover.path[0]["dependencies"]["unread"]
    return matches_pattern(prover.patterns, board, layout, prover.cursors, unused)


@inline
def _open(frame: Record, layout: Layout, asleep: int) -> None:
    """Give a frame the steps to try, and its first dependencies."""
    pool, steps, dependencies = frame["pool"], frame["steps"], frame["dependencies"]
    count, movers = list_steps(pool, layout, steps)
    placeable = int(pool["placeable"])
    without_a_place = movers & ~placeable
    start_dependencies(dependencies, pool, 0 if pool["spaces"] else without_a_place, asleep)
    frame["count"], frame["tried"], frame["loosened"], frame["may_deal"] = 0, 0, 0, False
    wanting = without_a_place if pool["spaces"] else movers
    for step in steps[:count]:
        source = step_source(step)
        if has_bit(asleep, source) and not is_piling(step):
            continue
        if can_be_undone(pool, step):
            steps[0], frame["count"] = step, 1
            return
        run = run_exposed_idly(pool, layout, step, wanting, placeable)
        if run == NOT_IDLE or still_asleep(pool, step, asleep) != asleep:
            steps[frame["count"]] = step
            frame["count"] += 1
            continue
        dependencies["unread"][source] = pool["heights"][source] - 2  # the base, and that run
        dependencies["lacking"] |= without_a_place | (1 << head_of(run))
        if not pool["spaces"]:  # several idle steps can be taken, and must not help each other
            wanting, placeable = wanting | (1 << head_of(run)), placeable | (2 << tail_of(run))
    sort_steps(pool, steps[: frame["count"]])
    if may_deal(pool, layout):
        frame["may_deal"] = True
        may_split = layout["deal_any_time"] and pool["spaces"] > 0
        first_arrangement(frame["arrangement"], pool, may_split)


@inline
def _pass_child(frame: Record, layout: Layout, child: Board, dependencies: Dependencies) -> None:
    """Add a refuted child's dependencies to the frame's, and go on to the next child."""
    pool = frame["pool"]
    add_dependencies(frame["dependencies"], dependencies)
    if child["piled"] // SERIES != pool["board"]["piled"] // SERIES:  # an Ace was piled
        frame["dependencies"]["unread"][RESERVE] = 0
    if frame["tried"] == frame["count"]:
        frame["may_deal"] = next_arrangement(frame["arrangement"], pool)
        return
    step = frame["steps"][frame["tried"]]
    if was_harmless(pool, layout, step, dependencies["lacking"]):
        frame["tried"] = frame["count"]
        if not dependencies["asleep"] & frame["loosened"]:  # it rests on no earlier child
            frame["dependencies"]["lacking"] = dependencies["lacking"]
    else:
        frame["tried"] += 1
        frame["loosened"] |= falls_asleep(pool, step) << step_source(step)
        _bring_forward_a_step(frame, layout)


@inline
def _bring_forward_a_step(frame: Record, layout: Layout) -> None:
    """A step whose place no card has lacked so far is the likeliest to prove harmless."""
    steps, first = frame["steps"], frame["tried"]
    for at in range(first, frame["count"]):
        if was_harmless(frame["pool"], layout, steps[at], frame["dependencies"]["lacking"]):
            steps[first], steps[at] = steps[at], steps[first]
            return


# The order of the steps changes no verdict, only how soon one comes.
_STEP_BITS = 16

# The step with the least cost is first.
PILING = -1000
PILING_A_BASE = 100
FOR_EACH_CARD_PILED = -50
FOR_EACH_PLACE = -40  # of a base: with places to spare, the step is likely to be harmless
FOR_EACH_LOOSE_COPY = -20  # and so it is if few copies are left to want a place
FILLING_A_SPACE = 60


@inline
def sort_steps(pool: Pool, steps: Integers) -> None:
    for end in range(len(steps)):
        ranked, at = (_cost(pool, steps[end]) << _STEP_BITS) | steps[end], end
        while at and steps[at - 1] > ranked:
            steps[at] = steps[at - 1]
            at -= 1
        steps[at] = ranked
    for at in range(len(steps)):
        steps[at] &= (1 << _STEP_BITS) - 1


@inline
def _cost(pool: Pool, step: PoolStep) -> int:
    """Among equals, the shortest column comes first."""
    source, card = step_source(step), first_card(step)
    cost: int = 0 if source == LOOSE else pool["heights"][source]
    if is_piling(step):
        cost += PILING + PILING_A_BASE * (source != LOOSE)
        cost += FOR_EACH_CARD_PILED * (last_card(step) - card)
    elif pool["places"][card] <= 0:
        cost += FILLING_A_SPACE
    else:
        cost += FOR_EACH_PLACE * pool["places"][card] + FOR_EACH_LOOSE_COPY * pool["loose"][card]
    return int(cost)
