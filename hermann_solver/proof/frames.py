"""A *frame* is a state on the prover's path, with its children and their refutations."""

import numpy as np

from dealkit.jit.bits import has_bit, lowest_bit, without_lowest_bit
from dealkit.jit.kernel import Record, Records, inline
from dealkit.jit.records import copy_record
from hermann_solver.compiled.board import BOARD, ROWS, Board, Layout, take_run
from hermann_solver.compiled.column import SERIES, CardSet, top_run, without_top_run
from hermann_solver.compiled.moves import wanted_cards
from hermann_solver.pool.odometer import ODOMETER, begin_passes, next_pass
from hermann_solver.pool.states import (
    LOOSE,
    MOST_STEPS,
    POOL,
    can_be_undone,
    is_piling,
    list_steps,
    may_deal,
    step_source,
    take_pool_step,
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
    add_dependencies,
    start_dependencies,
)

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


@inline
def expand(frame: Record, open_runs: OpenRuns, layout: Layout, asleep: int) -> None:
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
def has_a_child(frame: Record, open_runs: OpenRuns, layout: Layout) -> bool:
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
def make_child(path: Records, depth: int, layout: Layout) -> bool:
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
def arrive(path: Records, depth: int, layout: Layout) -> bool:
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
def pass_child(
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
def pass_barred_child(frame: Record, childs_runs: OpenRuns, layout: Layout) -> None:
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
        end_step(frame, layout)


@inline
def end_step(frame: Record, layout: Layout) -> None:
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
def write_arrangements(path: Records, open_runs: OpenRuns) -> None:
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
