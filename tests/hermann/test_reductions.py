"""The reductions against a search that has none, on positions small enough to exhaust."""

import heapq
import random
from functools import cache

import numba
import numpy as np
import pytest

from hermann_solver.compiled.board import BOARD, CARDS, ROWS, pack
from hermann_solver.compiled.keys import key_of, key_without_tails
from hermann_solver.compiled.moves import MOST_MOVES, PILE, legal_moves, target_of
from hermann_solver.compiled.steps import THEN_PILE, take_step
from hermann_solver.plain import engine
from hermann_solver.plain.position import EVERY_RULES, Rules
from hermann_solver.proof.reductions import class_key, is_gridlocked, sufficient_steps
from tests.hermann.positions import ending
from tests.support import cases

pytestmark = pytest.mark.kernels

WON, LOST, TOO_LARGE = range(3)
ROOM = 4000


@numba.njit
def every_bit(board, _layout):
    c = board["columns"]
    status = board["piled"] << 16 | board["needed"] << 8 | board["stage"]
    return status, c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8], c[9]


@numba.njit
def search(start, layout, steps_of, key, room):
    """The verdict and the positions seen. It tries the fewest runs first, to stumble on wins."""
    boards, steps = np.empty(room + 1, BOARD), np.empty(MOST_MOVES, np.int16)
    boards[0] = start
    seen, waiting = {key(start, layout)}, [(0, 0)]
    while waiting:
        parent = -heapq.heappop(waiting)[1]
        for step in steps[: steps_of(boards[parent], layout, steps)]:
            boards[len(seen)] = boards[parent]
            child = boards[len(seen)]
            take_step(child, layout, step)
            if child["piled"] == CARDS:
                return WON, boards[: len(seen)]
            if key(child, layout) not in seen:
                if len(seen) == room:
                    return TOO_LARGE, boards
                mess = -2 * child["piled"] - 20 * child["stage"]
                for column in child["columns"]:
                    mess += 2 * (column & 127) + (column > 0) + 2 * (column >> 16 > 0)
                heapq.heappush(waiting, (mess, -len(seen)))
                seen.add(key(child, layout))
    return LOST, boards[: len(seen)]


@numba.njit
def live_classes(boards, layout):
    """The classes of these positions, without those that are gridlocked."""
    keys = set()
    for board in boards:
        is_full = board["stage"] == ROWS and board["columns"].all()
        if not (is_full and is_gridlocked(board, layout)):
            keys.add(class_key(board, layout)[0])
    return np.array(sorted(keys))


@cache
def settled_positions():
    """Cramped endings, often won by a hair, with their verdicts from the unpruned search."""
    rng, settled = random.Random(0), []
    for seed in range(11_000):
        rules, stock = EVERY_RULES[seed % 8], 9 if seed // 8 % 3 else 0
        position = ending(seed, rules, rng.randint(34, 56) + 2 * stock, stock)
        board, layout = pack(position)
        verdict, reached = search(board, layout, legal_moves, every_bit, ROOM)
        if verdict != TOO_LARGE:
            settled.append((board, layout, verdict, live_classes(reached, layout)))
    return settled


def finds_a_fault(steps_of, key):
    """Whether a verdict changes, or the search of a lost position overlooks a live class."""
    for board, layout, verdict, classes in settled_positions():
        reduced, reached = search(board, layout, steps_of, key, ROOM)
        if reduced not in (verdict, TOO_LARGE):
            return True
        if verdict == LOST and not np.array_equal(live_classes(reached, layout), classes):
            return True
    return False


@pytest.mark.parametrize("verdict", [WON, LOST])
@pytest.mark.parametrize("has_stock", [False, True])
def test_there_are_enough_positions_of_each_kind(verdict, has_stock):
    kinds = [(found, board["stage"] < ROWS) for board, _, found, _ in settled_positions()]
    assert kinds.count((verdict, has_stock)) > 400


def test_the_reductions_lose_nothing():
    assert not finds_a_fault(sufficient_steps, class_key)


@numba.njit
def without_piling_after_a_swap(board, layout, steps):
    count = sufficient_steps(board, layout, steps)
    kept = steps[:count][steps[:count] & THEN_PILE == 0]
    steps[: len(kept)] = kept
    return len(kept)


@numba.njit
def always_piling_first(board, layout, steps):
    count = sufficient_steps(board, layout, steps)
    for step in steps[:count]:
        if target_of(step) == PILE:
            steps[0] = step
            return 1
    return count


@numba.njit
def pooling_tails_before_the_last_deal(board, _layout):
    return key_without_tails(board)


@pytest.mark.parametrize(
    ("steps_of", "key"),
    [
        (without_piling_after_a_swap, class_key),
        (always_piling_first, class_key),
        (sufficient_steps, pooling_tails_before_the_last_deal),
    ],
)
def test_the_check_catches_a_wrong_reduction(steps_of, key):
    assert finds_a_fault(steps_of, key)


@numba.njit
def ignoring_column_order(board, _layout):
    return key_of(board)


def test_unpruned_the_engine_finds_as_many_positions_as_the_yardstick():
    for case in cases("hermann_yardstick"):
        if case["result"] == "lost" and int(case["positions"]) < 10**6:
            start = pack(engine.lay_out(int(case["deal"]), Rules()))
            verdict, reached = search(*start, legal_moves, ignoring_column_order, 10**6)
            assert (verdict, len(reached)) == (LOST, int(case["positions"]))
