"""The prover: a complete depth-first search over the states of the pool.

No step can be undone, so no state lies twice on a path. An *arrival* is a real position that the
search starts from, or that a deal leads to. With open runs, each stands for many positions.
"""

import threading
from typing import NamedTuple

import numpy as np

from dealkit.jit.bits import has_bit, lowest_bit, without_lowest_bit
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.records import copy_record
from hermann_solver.compiled.board import BOARD, CARDS, ROWS, Board, Layout, take_run
from hermann_solver.compiled.column import SERIES, CardSet, top_run, without_top_run
from hermann_solver.compiled.moves import wanted_cards
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.odometer import ODOMETER, begin_passes, next_pass
from hermann_solver.pool.states import (
    LOOSE,
    MOST_STEPS,
    POOL,
    can_be_undone,
    fill_pool,
    is_piling,
    list_steps,
    may_deal,
    step_source,
    take_pool_step,
)
from hermann_solver.proof.inner_patterns import (
    InnerPatterns,
    forget_inner_patterns,
    learn_inner_pattern,
    matches_inner_pattern,
    new_inner_patterns,
)
from hermann_solver.proof.open_deals import deal_openly, write_arrangement
from hermann_solver.proof.open_runs import (
    OPEN_RUNS,
    OpenRuns,
    barred_runs,
    barred_tail,
    choose_run,
    deal_of,
    heads_for,
    is_open,
    outline,
    runs_above,
    tails_for,
)
from hermann_solver.proof.order import sort_steps
from hermann_solver.proof.patterns import (
    CURSOR,
    forget_patterns,
    learn_pattern,
    matches_pattern,
    new_patterns,
)
from hermann_solver.proof.pruning import (
    falls_asleep,
    is_of_no_use,
    may_be_idle,
    needless_tails,
    still_asleep,
    was_harmless,
    was_unrivalled,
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

NO_DEAL = -1

# Of the step at hand. It has a child for each choice of the run that comes up.
CHILDREN = np.dtype(
    [
        ("deal", np.int32),  # that covered the run, or NO_DEAL if the run is not open
        ("heads", np.int32),  # this and the next are still to be tried, from the lowest on
        ("tails", np.int32),
        ("lacking", np.int32),  # this and the next are of the refutations so far
        ("asleep", np.int32),
    ]
)
# A state on the path. The first frame has no state, and the start is its only child.
FRAME = np.dtype(
    [
        ("pool", POOL),
        ("dependencies", DEPENDENCIES),
        ("check", np.uint64),  # this and the next are for the table of the last stage
        ("slot", np.int32),
        ("holder", np.int16),  # the frame with its open runs, which few steps change
        ("count", np.int16),  # of the steps
        ("tried", np.int16),
        ("loosened", np.int16),  # the columns whose bases those have put on a place
        ("may_deal", np.bool_),  # after the steps, as the odometer says
        ("is_arrival", np.bool_),
        ("children", CHILDREN),
        ("steps", np.int32, MOST_STEPS + 1),
        ("arrival", BOARD),
        ("open_runs", OPEN_RUNS),
        ("odometer", ODOMETER),
        ("arrangement", BOARD),  # from which a winning path deals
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


_of_threads = threading.local()


def own_prover() -> Prover:
    """The calling thread's. Allocating one takes longer than most endings do."""
    if not hasattr(_of_threads, "prover"):
        _of_threads.prover = new_prover()
    prover: Prover = _of_threads.prover
    return prover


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
            _pass_child(path, depth - 1, layout, frame["pool"]["board"], frame["dependencies"])
            continue

        # 2. Make the next child by a step, or else by a deal, which a pattern may refute.
        child["is_arrival"], child["holder"] = frame["tried"] == frame["count"], frame["holder"]
        if not child["is_arrival"]:
            step, pool = frame["steps"][frame["tried"]], frame["pool"]
            if not _has_a_child(frame, open_runs, layout):
                _end_step(frame, layout)
                continue
            if not _make_child(path, depth, layout):
                _pass_barred_child(frame, child["open_runs"], layout)
                continue
            asleep = frame["dependencies"]["asleep"] | frame["loosened"]
            asleep = still_asleep(pool, step, asleep)
        elif state["positions"] >= limit:
            return PAUSED
        elif not _arrive(path, depth, layout):
            frame["may_deal"] = next_pass(frame["odometer"], 0)
            continue
        else:
            arrival, unread, asleep = child["arrival"], child["dependencies"]["unread"], 0
            open_runs = path[child["holder"]]["open_runs"]
            if matches_pattern(prover.patterns, arrival, open_runs, layout, prover.cursors, unread):
                state["positions"] += 1
                _pass_child(path, depth, layout, arrival, child["dependencies"])
                continue
            fill_pool(child["pool"], arrival, layout)

        # 3. The child's state may have been refuted before, with no other steps asleep.
        open_runs = path[child["holder"]]["open_runs"]
        if _is_known(prover, child, open_runs, asleep):
            state["positions"] += child["is_arrival"]
            _pass_child(path, depth, layout, child["pool"]["board"], child["dependencies"])
            continue

        # 4. It is new, so go down into it.
        if state["positions"] >= limit:
            return PAUSED
        state["positions"] += 1
        state["depth"] += 1
        if child["pool"]["board"]["piled"] == CARDS:
            _write_arrangements(path[: depth + 2], open_runs)
            return WON
        _expand(child, open_runs, layout, asleep)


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


@inline
def _expand(frame: Record, open_runs: OpenRuns, layout: Layout, asleep: int) -> None:
    """Give a frame the steps to try, and its first dependencies."""
    pool, steps, dependencies = frame["pool"], frame["steps"], frame["dependencies"]
    count, movers = list_steps(pool, layout, steps)
    placeable = int(pool["placeable"])
    without_a_place = movers & ~placeable
    if pool["board"]["stage"] < ROWS:
        lacking = movers | wanted_cards(pool["board"], layout)
    else:
        lacking = 0 if pool["spaces"] else without_a_place
    start_dependencies(dependencies, pool, lacking, asleep)
    frame["count"], frame["tried"], frame["loosened"], frame["may_deal"] = 0, 0, 0, False
    frame["children"]["heads"] = 0
    wanting = without_a_place if pool["spaces"] else movers
    for step in steps[:count]:
        source = step_source(step)
        if has_bit(asleep, source) and not is_piling(step):
            continue
        if can_be_undone(pool, step):
            steps[0], frame["count"] = step, 1
            return
        if may_be_idle(pool, layout, step):
            beneath, _ = take_run(layout, source, without_top_run(pool["board"]["columns"][source]))
            heads, tails, _ = run = outline(open_runs, layout, source, beneath)
            if (
                is_of_no_use(pool, layout, step, run, wanting, placeable)
                and still_asleep(pool, step, asleep) == asleep
            ):
                _look_beneath(frame, source)
                dependencies["lacking"] |= without_a_place | heads
                if not pool["spaces"]:  # several idle steps can be taken, and must not help another
                    wanting, placeable = wanting | heads, placeable | (tails << 1)
                continue
        steps[frame["count"]] = step
        frame["count"] += 1
    sort_steps(pool, steps[: frame["count"]])
    if may_deal(pool, layout):
        frame["may_deal"] = True
        begin_passes(frame["odometer"])


@inline
def _look_beneath(frame: Record, source: int) -> None:
    unread = frame["dependencies"]["unread"]
    unread[source] = min(unread[source], frame["pool"]["heights"][source] - 2)


@inline
def _has_a_child(frame: Record, open_runs: OpenRuns, layout: Layout) -> bool:
    """Find the next choice of the step at hand. A head may have only a barred tail."""
    children, source = frame["children"], step_source(frame["steps"][frame["tried"]])
    if not children["heads"]:  # it is the step's first child
        children["deal"], children["lacking"], children["asleep"] = NO_DEAL, 0, 0
        if source == LOOSE:
            return True
        beneath = top_run(without_top_run(frame["pool"]["board"]["columns"][source]))
        if not is_open(beneath):
            return True
        _look_beneath(frame, source)
        children["deal"], children["tails"] = deal_of(beneath), 0
        children["heads"] = heads_for(open_runs["covers"][children["deal"]], source)
    cover, barred = (
        open_runs["covers"][children["deal"]],
        barred_tail(layout, children["deal"], source),
    )
    while children["heads"] and not children["tails"]:
        children["tails"] = tails_for(cover, lowest_bit(children["heads"])) & ~barred
        if not children["tails"]:
            children["heads"] = without_lowest_bit(children["heads"])
    return bool(children["heads"])


@inline
def _make_child(path: Records, depth: int, layout: Layout) -> bool:
    """False if the choice leaves no way round the bars."""
    frame, child = path[depth], path[depth + 1]
    step, children = frame["steps"][frame["tried"]], frame["children"]
    copy_record(child["pool"], frame["pool"])
    if children["deal"] != NO_DEAL:
        open_runs = _own_open_runs(path, depth + 1)
        head, tail = lowest_bit(children["heads"]), lowest_bit(children["tails"])
        deal, source = children["deal"], step_source(step)
        if not choose_run(child["pool"], open_runs, layout, deal, source, head, tail):
            return False
    take_pool_step(child["pool"], layout, step)
    return True


@inline
def _arrive(path: Records, depth: int, layout: Layout) -> bool:
    """Give the child the start, or else the frame's next deal, and tell whether that has any."""
    frame, child = path[depth], path[depth + 1]
    if depth == 0:
        copy_record(child["arrival"], frame["arrangement"])
        return True
    open_runs = _own_open_runs(path, depth + 1)
    return deal_openly(child["arrival"], open_runs, frame["pool"], layout, frame["odometer"])


@inline
def _own_open_runs(path: Records, depth: int) -> OpenRuns:
    """Give a frame a copy, which it may change."""
    frame = path[depth]
    copy_record(frame["open_runs"], path[frame["holder"]]["open_runs"])
    frame["holder"] = depth
    open_runs: OpenRuns = frame["open_runs"]
    return open_runs


@inline
def _pass_child(
    path: Records, depth: int, layout: Layout, child: Board, dependencies: Dependencies
) -> None:
    """Add a refuted child's dependencies to the frame's, and go on to the next child."""
    frame = path[depth]
    pool, children, lacking = frame["pool"], frame["children"], frame["dependencies"]["lacking"]
    add_dependencies(frame["dependencies"], dependencies)
    if child["piled"] // SERIES != pool["board"]["piled"] // SERIES:  # an Ace was piled
        frame["dependencies"]["unread"][RESERVE] = 0
    if frame["tried"] == frame["count"]:
        frame["dependencies"]["lacking"] = lacking  # what moves after a deal is no rival
        frame["may_deal"] = next_pass(frame["odometer"], 0)
        return
    children["lacking"] = children["lacking"] | dependencies["lacking"]
    children["asleep"] = children["asleep"] | dependencies["asleep"]
    needless = 0
    if (
        children["heads"]
        and without_lowest_bit(children["tails"])
        and pool["board"]["stage"] == ROWS
    ):
        deal, tail = children["deal"], lowest_bit(children["tails"])
        cover = path[frame["holder"]]["open_runs"]["covers"][deal]
        needless = needless_tails(pool, cover, layout, deal, tail, dependencies)
    _pass_choice(frame, layout, needless)


@inline
def _pass_barred_child(frame: Record, childs_runs: OpenRuns, layout: Layout) -> None:
    """It is refuted by a look at the runs that have a barred choice."""
    pool, unread, deal = frame["pool"], frame["dependencies"]["unread"], frame["children"]["deal"]
    columns = barred_runs(childs_runs["covers"][deal], layout, deal)
    while columns:
        index, columns = lowest_bit(columns), without_lowest_bit(columns)
        beneath = pool["heights"][index] - 1 - runs_above(pool["board"]["columns"][index], deal)
        unread[index] = min(unread[index], beneath)
    _pass_choice(frame, layout, 0)


@inline
def _pass_choice(frame: Record, layout: Layout, needless: CardSet) -> None:
    children = frame["children"]
    children["tails"] = without_lowest_bit(children["tails"]) & ~needless
    if not children["tails"]:
        children["heads"] = without_lowest_bit(children["heads"])
    if not children["heads"]:
        _end_step(frame, layout)


@inline
def _end_step(frame: Record, layout: Layout) -> None:
    """All the children of the step at hand are refuted. That may refute the state."""
    pool, step, children = frame["pool"], frame["steps"][frame["tried"]], frame["children"]
    if was_harmless(pool, layout, step, children["lacking"]):
        frame["tried"] = frame["count"]
        if not children["asleep"] & frame["loosened"]:  # it rests on no earlier child
            frame["dependencies"]["lacking"] = children["lacking"]
    elif was_unrivalled(pool, layout, step, children["lacking"]):
        frame["tried"] = frame["count"]
    else:
        frame["tried"] += 1
        frame["loosened"] |= falls_asleep(pool, step) << step_source(step)
        _bring_forward_a_step(frame, layout)


@inline
def _write_arrangements(path: Records, open_runs: OpenRuns) -> None:
    """At the end of a winning path, every run has come up and is closed."""
    for at in range(1, len(path) - 1):
        if path[at + 1]["is_arrival"]:
            deal = path[at]["pool"]["board"]["stage"]
            write_arrangement(path[at]["arrangement"], open_runs["covers"][deal])


@inline
def _bring_forward_a_step(frame: Record, layout: Layout) -> None:
    """A step whose place no card has lacked so far is the likeliest to prove harmless."""
    steps, first = frame["steps"], frame["tried"]
    for at in range(first, frame["count"]):
        if was_harmless(frame["pool"], layout, steps[at], frame["dependencies"]["lacking"]):
            steps[first], steps[at] = steps[at], steps[first]
            return
