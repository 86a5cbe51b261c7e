"""The narrow search over the pool. It finds wins, and proves nothing.

It visits the stages in rounds. A visit starts from one *arrival*: the best state of the stage
before that may deal, a *dealer*, is arranged at random and deals. The visit searches best first
until it stops improving. What it leaves unexpanded is set aside, so that a line which got far and
then died cannot hold up fresh ones. Now and then a visit takes up those *leftovers* instead.

An arrival in the last stage is an *ending*. The prover gets it, for a few positions.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count
from dealkit.jit.heap import pop, push
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.records import copy_record
from dealkit.jit.splitmix import GOLDEN, draw_below, mix
from hermann_solver.compiled.board import ROWS, Board, Layout
from hermann_solver.compiled.moves import DEAL, play
from hermann_solver.evaluation.handmade import (
    Appraiser,
    Weights,
    cost_of_pool,
    forget_appraisals,
    new_appraiser,
)
from hermann_solver.pool.arrangements import ARRANGEMENT, random_arrangement
from hermann_solver.pool.real_moves import write_path
from hermann_solver.pool.states import (
    LOOSE,
    MOST_STEPS,
    POOL,
    Pool,
    PoolStep,
    base_of,
    can_be_undone,
    fill_pool,
    first_card,
    is_piling,
    last_card,
    list_steps,
    loosening,
    may_deal,
    pool_key,
    step_source,
    take_pool_step,
)
from hermann_solver.proof.prover import Prover, begin, is_refuted_by_pattern, new_path, prove
from hermann_solver.search import EXHAUSTED, GAVE_UP, PAUSED, WON, Status

# The queues are heaps of costs, each with its node. The first two kinds have one for each stage.
DEALERS = 0
LEFTOVERS = ROWS
CURRENT = 2 * ROWS
NODE_BITS = 24
NO_NODE = NO_STEP = -1
FEWEST_SLOTS = 1 << 12

NODE = np.dtype(
    [
        ("pool", POOL),
        ("parent", np.int32),
        ("step", np.int32),  # or, for an arrival, which of its parent's deals it is
        ("cost", np.int32),
        ("deals", np.int32),  # that it has made as a dealer
        ("repeats", np.int32),  # its latest deals in a row that led to known arrivals
        ("is_half_expanded", np.bool_),
    ],
    align=True,
)
STATE = np.dtype(
    [
        ("positions", np.int64),  # its own and the prover's
        ("nodes", np.int64),
        ("slot_mask", np.int64),
        ("search", np.uint64),  # a new salt for each, so that the slots need no clearing
        ("seed", np.uint64),
        ("arrangement", ARRANGEMENT),
        ("steps", np.int32, MOST_STEPS + 1),
    ],
    align=True,
)


class Narrow(NamedTuple):
    """The search's working memory, which is reused from one search to the next."""

    state: Record
    nodes: Records
    queues: Integers
    slots: Integers  # the keys of the states seen; a new one pushes out an old one
    appraiser: Appraiser
    path: Records  # for writing the moves of a win; until then a second prover may have it
    prover: Prover


def new_narrow(most_positions: int, prover: Prover) -> Narrow:
    room = most_positions + 2 * MOST_STEPS
    return Narrow(
        new_record(STATE),
        np.empty(2 * room, NODE),
        np.empty((CURRENT + 1, room), np.int64),
        np.zeros(max(2 * room, FEWEST_SLOTS), np.int64),
        new_appraiser(),
        new_path(),
        prover,
    )


@kernel
def search_narrowly(
    narrow: Narrow, start: Board, layout: Layout, guide: Weights, seed: int, length: int, limit: int
) -> Status:
    """Search about `length` positions. A lower `limit` cuts that same search short."""
    state, queues, limit = narrow.state, narrow.queues, min(length, limit)
    _clear(narrow, seed, length)
    root = narrow.nodes[0]
    root["parent"] = NO_NODE
    if start["stage"] == ROWS:
        status = _play_ending(narrow, start, layout, limit)
        return GAVE_UP if status == EXHAUSTED else status
    fill_pool(root["pool"], start, layout)
    _add_node(narrow, layout, guide, 0, LEFTOVERS + start["stage"])

    round_ = 0
    while state["positions"] < limit:
        if _is_out_of_states(queues):
            return GAVE_UP
        for stage in range(start["stage"], ROWS):
            # 1. A visit starts from a new arrival, or else from leftovers.
            is_due = (round_ + stage + 1) % guide["rounds_to_leftovers"] == 0
            takes_leftovers = stage == 0 or (is_due and queues[LEFTOVERS + stage, 0] > 0)
            if not takes_leftovers and _deal(narrow, layout, guide, stage - 1):
                _add_node(narrow, layout, guide, state["nodes"], CURRENT)
            else:
                _transfer(queues[LEFTOVERS + stage], queues[CURRENT], guide["leftovers"])

            # 2. It goes on while it improves. The first one goes on until it has a dealer.
            best, idle = np.int64(1 << 30), 0
            while queues[CURRENT, 0] and state["positions"] < limit:
                if idle >= guide["patience"] and (round_ or queues[DEALERS + stage, 0]):
                    break
                number = _node_of(pop(queues[CURRENT]))
                cost, idle = narrow.nodes[number]["cost"], idle + 1
                if cost < best - guide["margin"]:
                    best, idle = cost, 0
                _expand(narrow, layout, guide, number)
            _transfer(queues[CURRENT], queues[LEFTOVERS + stage], queues[CURRENT, 0])

        # 3. The round ends with an ending. One that a pattern refutes at once does not count.
        while state["positions"] < limit and _deal(narrow, layout, guide, ROWS - 1):
            ending = state["arrangement"]["board"]
            if _play_ending(narrow, ending, layout, guide["ending_positions"]) == WON:
                return WON
            if narrow.prover.state["positions"] > 1:
                break
        round_ += 1
    return PAUSED


@inline
def _clear(narrow: Narrow, seed: int, length: int) -> None:
    state = narrow.state
    state["positions"] = state["nodes"] = 0
    state["seed"], state["search"] = mix(np.uint64(seed)), state["search"] + GOLDEN
    state["slot_mask"] = FEWEST_SLOTS - 1  # a short search keeps to slots that stay in the cache
    while 2 * state["slot_mask"] < length:
        state["slot_mask"] += state["slot_mask"] + 1
    for queue in range(CURRENT + 1):
        narrow.queues[queue, 0] = 0
    forget_appraisals(narrow.appraiser)


@inline
def _is_out_of_states(queues: Integers) -> bool:
    waiting = 0
    for queue in range(CURRENT):
        waiting += queues[queue, 0]
    return waiting == 0


@inline
def _play_ending(narrow: Narrow, ending: Board, layout: Layout, allowance: int) -> Status:
    prover = narrow.prover
    prover.state["positions"] = 0
    begin(prover, ending)
    status = prove(prover, layout, allowance)
    narrow.state["positions"] += prover.state["positions"]
    return status


@inline
def _expand(narrow: Narrow, layout: Layout, guide: Weights, number: int) -> None:
    """Add a node's children, in two passes if it has a step that fills no space.

    The first takes only the best such step, and queues the node again for the rest. It also
    queues the node as a dealer, if it may deal.
    """
    node, steps, queues = narrow.nodes[number], narrow.state["steps"], narrow.queues
    pool = node["pool"]
    count = list_steps(pool, layout, steps)[0]
    if not node["is_half_expanded"]:
        node["is_half_expanded"], step = True, _best_free_step(pool, steps, count)
        is_forced = step != NO_STEP and can_be_undone(pool, step)
        if not is_forced and may_deal(pool, layout):
            cost = node["cost"] + guide["dealers_variety"] * bit_count(pool["placeable"])
            cost += _noise(narrow, -number, guide["dealers_noise"])
            _enqueue(queues[DEALERS + pool["board"]["stage"]], cost, number)
        if step != NO_STEP:
            if count > 1 and not is_forced:
                _enqueue(queues[CURRENT], node["cost"] + guide["other_steps"], number)
            steps[0], count = step, 1
    for at in range(count):
        child = _take_step(narrow.nodes, layout, number, narrow.state["nodes"], steps[at])
        reached, source = narrow.nodes[child]["pool"], step_source(steps[at])
        if source != LOOSE and reached["heights"][source] == 1:
            base = base_of(reached, source)
            if reached["spaces"] or reached["places"][base] > 0:  # it can be undone
                child = _take_step(narrow.nodes, layout, child, child + 1, loosening(source, base))
        if _is_new(narrow, narrow.nodes[child]["pool"]):
            narrow.state["positions"] += 1
            _add_node(narrow, layout, guide, child, CURRENT)


@inline
def _best_free_step(pool: Pool, steps: Integers, count: int) -> PoolStep:
    """The best step that fills no space, or NO_STEP.

    First comes one that can be undone, then a piling, and then the base with the most places.
    """
    best, best_rank = NO_STEP, 0
    for at in range(count):
        step = int(steps[at])
        if can_be_undone(pool, step):
            return step
        source = step_source(step)
        if is_piling(step):
            rank = (pool["places"][last_card(step) + 1] > 0) * (1000 + (source != LOOSE))
        else:
            rank = 128 * pool["places"][first_card(step)] - pool["heights"][source]
        if rank > best_rank:
            best, best_rank = step, rank
    return best


@inline
def _take_step(nodes: Records, layout: Layout, parent: int, number: int, step: PoolStep) -> int:
    child = nodes[number]
    copy_record(child["pool"], nodes[parent]["pool"])
    take_pool_step(child["pool"], layout, step)
    child["parent"], child["step"] = parent, step
    return number


@kernel
def _deal(narrow: Narrow, layout: Layout, guide: Weights, stage: int) -> bool:
    """Put a new arrival from this stage into the first free node, and tell whether there is one."""
    state, dealers = narrow.state, narrow.queues[DEALERS + stage]
    arrival = narrow.nodes[state["nodes"]]
    while dealers[0]:
        item = pop(dealers)
        dealer = narrow.nodes[_node_of(item)]
        arrival["parent"], arrival["step"] = _node_of(item), dealer["deals"]
        dealer["deals"] += 1
        _arrange_for(narrow, layout, arrival)
        play(state["arrangement"]["board"], layout, DEAL)
        fill_pool(arrival["pool"], state["arrangement"]["board"], layout)
        state["positions"] += 1
        is_new = _is_new(narrow, arrival["pool"])
        if is_new and stage + 1 < ROWS:  # the prover tests an ending itself
            is_new = not is_refuted_by_pattern(narrow.prover, state["arrangement"]["board"], layout)
        dealer["repeats"] = 0 if is_new else dealer["repeats"] + 1
        if dealer["repeats"] < guide["repeats"]:
            push(dealers, item - (guide["dealing_again"] << NODE_BITS))
        if is_new:
            return True
    return False


@inline
def _arrange_for(narrow: Narrow, layout: Layout, arrival: Record) -> None:
    """The arrangement follows from the arrival's numbers, so a node need not keep it."""
    pool, deals = narrow.nodes[arrival["parent"]]["pool"], arrival["step"]
    dice = mix(narrow.state["seed"] + np.uint64((deals << NODE_BITS) | arrival["parent"]))
    may_split = layout["deal_any_time"] and pool["spaces"] > 0 and deals % 2 == 1
    random_arrangement(narrow.state["arrangement"], pool, may_split, dice)


@inline
def _is_new(narrow: Narrow, pool: Pool) -> bool:
    key = pool_key(pool)[0]
    slot, check = np.int64(key) & narrow.state["slot_mask"], np.int64(key + narrow.state["search"])
    is_new: bool = narrow.slots[slot] != check
    narrow.slots[slot] = check
    return is_new


@inline
def _add_node(narrow: Narrow, layout: Layout, guide: Weights, number: int, queue: int) -> None:
    node, narrow.state["nodes"] = narrow.nodes[number], number + 1
    node["cost"] = cost_of_pool(node["pool"], layout, guide, narrow.appraiser)
    node["cost"] += _noise(narrow, number, guide["noise"])
    node["deals"], node["repeats"], node["is_half_expanded"] = 0, 0, False
    _enqueue(narrow.queues[queue], node["cost"], number)


@inline
def _noise(narrow: Narrow, number: int, most: int) -> int:
    return draw_below(narrow.state["seed"] + np.uint64(number) * GOLDEN, most)


@inline
def _enqueue(queue: Integers, cost: int, number: int) -> None:
    push(queue, int(-np.int64(cost) << NODE_BITS) | number)


@inline
def _node_of(item: int) -> int:
    return item & ((1 << NODE_BITS) - 1)


@inline
def _transfer(source: Integers, target: Integers, most: int) -> None:
    for _ in range(min(most, source[0])):
        push(target, pop(source))


@kernel
def write_narrow_line(narrow: Narrow, start: Board, layout: Layout, line: Integers) -> int:
    """Write the moves of the win into `line`, and return how many there are."""
    nodes, path, prover = narrow.nodes, narrow.path, narrow.prover
    number = ending = narrow.state["nodes"]
    depth = 1
    while nodes[number]["parent"] != NO_NODE:
        number, depth = nodes[number]["parent"], depth + 1
    number = ending
    for at in range(depth - 1, 0, -1):
        child, frame = nodes[number], path[at]
        number = child["parent"]
        copy_record(frame["pool"], nodes[number]["pool"])
        frame["steps"][0], frame["tried"] = child["step"], 0
        has_dealt = child["pool"]["board"]["stage"] > frame["pool"]["board"]["stage"]
        path[at + 1]["is_arrival"] = has_dealt
        if has_dealt:
            _arrange_for(narrow, layout, child)
            copy_record(frame["arrangement"], narrow.state["arrangement"]["board"])
    path[1]["arrival"] = start
    count = write_path(path, depth, layout, line, 0)
    return write_path(prover.path, prover.state["depth"], layout, line, count)
