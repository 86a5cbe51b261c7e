"""The reductions against a search that has none, on positions small enough to exhaust."""

from typing import NamedTuple

import numba
import numpy as np
import pytest

from hermann_solver.compiled.board import ROWS, pack
from hermann_solver.compiled.column import head_of, top_run
from hermann_solver.compiled.keys import key_of, key_without_tails
from hermann_solver.compiled.moves import PILE, THEN_PILE, target_of
from hermann_solver.plain import engine
from hermann_solver.plain.position import Rules
from hermann_solver.proof.gridlock import dig_columns, first_reach, gridlock_applies, is_gridlocked
from hermann_solver.proof.reductions import (
    COLUMN_ORDER,
    EVERY_REDUCTION,
    GRIDLOCK,
    SWAPS,
    class_key,
    key_under,
    steps_under,
    sufficient_steps,
)
from tests.hermann.small_positions import (
    LOST,
    ROOM,
    TOO_LARGE,
    WON,
    every_move,
    live_classes,
    search,
    settled_positions,
)
from tests.support import cases

pytestmark = pytest.mark.kernels

# Mistakes to make on purpose. They are numbers, since each function would compile the search anew.
NO_MISTAKE, NO_PILING_AFTER_A_SWAP, ALWAYS_PILING_FIRST, POOLING_TAILS_BEFORE_THE_LAST_DEAL = range(
    4
)
GRIDLOCK_MISTAKES = range(4, 9)
BEFORE_THE_LAST_DEAL, NO_RESERVE, NO_PILING_OF_RUNS, NO_CHOICE_OF_KING, ONE_PASS = GRIDLOCK_MISTAKES


class Trial(NamedTuple):
    reductions: int = EVERY_REDUCTION
    mistake: int = NO_MISTAKE


@numba.njit
def wrong_gridlock(board, layout, mistake):
    """Most of these are the right test, kept from knowing one fact."""
    if mistake == ONE_PASS:
        return gridlock_applies(board) and not dig_columns(board, layout, first_reach(board))[1]
    facts = board["stage"], board["aces"][0], board["aces"][1]
    rules = layout["pile_runs"], layout["any_king"]
    if mistake == BEFORE_THE_LAST_DEAL:
        board["stage"] = ROWS
    elif mistake == NO_RESERVE:
        board["aces"][:] = 0
    elif mistake == NO_PILING_OF_RUNS:
        layout["pile_runs"] = False
    elif mistake == NO_CHOICE_OF_KING:
        layout["any_king"] = False
    answer = is_gridlocked(board, layout)
    board["stage"], board["aces"][0], board["aces"][1] = facts
    layout["pile_runs"], layout["any_king"] = rules
    return answer


@numba.njit
def reduced_steps(board, layout, steps, trial):
    if trial.mistake >= BEFORE_THE_LAST_DEAL and wrong_gridlock(board, layout, trial.mistake):
        return 0
    if trial.reductions != EVERY_REDUCTION:
        return steps_under(board, layout, steps, trial.reductions)
    kept = 0
    for step in steps[: sufficient_steps(board, layout, steps)]:
        if trial.mistake == ALWAYS_PILING_FIRST and target_of(step) == PILE:
            steps[0] = step
            return 1
        if not (trial.mistake == NO_PILING_AFTER_A_SWAP and step & THEN_PILE):
            steps[kept] = step
            kept += 1
    return kept


@numba.njit
def reduced_key(board, layout, trial):
    order = 0
    if not trial.reductions & COLUMN_ORDER:  # the heads tell the columns apart, even across swaps
        for column in board["columns"]:
            order = 32 * order + (head_of(top_run(column)) + 1 if column else 0)
    if trial.mistake == POOLING_TAILS_BEFORE_THE_LAST_DEAL:
        return key_without_tails(board), order
    if trial.reductions == EVERY_REDUCTION:
        return class_key(board, layout), order
    return key_under(board, layout, trial.reductions), order


def faults(trial, every=1):
    """One for each verdict that changes, and each lost position with a live class overlooked."""
    for board, layout, verdict, classes in settled_positions()[::every]:
        reduced, reached = search(board, layout, reduced_steps, reduced_key, ROOM, trial)
        if reduced not in (verdict, TOO_LARGE):
            yield "verdict"
        elif verdict == LOST and not np.array_equal(live_classes(reached, layout), classes):
            yield "class"


def positions_to_refute(trial):
    lost = [found[:2] for found in settled_positions() if found[2] == LOST]
    return sum(len(search(*start, reduced_steps, reduced_key, ROOM, trial)[1]) for start in lost)


@pytest.mark.parametrize("verdict", [WON, LOST])
@pytest.mark.parametrize("has_stock", [False, True])
def test_there_are_enough_positions_of_each_kind(verdict, has_stock):
    kinds = [(found, board["stage"] < ROWS) for board, _, found, _ in settled_positions()]
    assert kinds.count((verdict, has_stock)) > 400


def test_the_reductions_lose_nothing():
    assert not any(faults(Trial()))


@pytest.mark.parametrize("reduction", [GRIDLOCK, SWAPS, COLUMN_ORDER])
def test_each_reduction_saves_work_and_the_others_hold_without_it(reduction):
    without = Trial(EVERY_REDUCTION - reduction)
    assert not any(faults(without, every=3))
    assert positions_to_refute(without) > positions_to_refute(Trial())


def test_gridlock_fires_under_every_variant_and_only_on_lost_positions():
    fired = [found for found in settled_positions() if is_gridlocked(*found[:2])]
    assert len(fired) > 100
    assert {verdict for _, _, verdict, _ in fired} == {LOST}
    assert len({(layout["pile_runs"], layout["any_king"]) for _, layout, _, _ in fired}) == 4


@pytest.mark.parametrize(
    "mistake", [NO_PILING_AFTER_A_SWAP, ALWAYS_PILING_FIRST, POOLING_TAILS_BEFORE_THE_LAST_DEAL]
)
def test_the_check_catches_a_wrong_reduction(mistake):
    assert any(faults(Trial(mistake=mistake)))


@pytest.mark.parametrize("mistake", GRIDLOCK_MISTAKES)
def test_a_wrong_gridlock_calls_a_won_position_lost(mistake):
    assert "verdict" in faults(Trial(mistake=mistake))


@numba.njit
def ignoring_column_order(board, _layout, _trial):
    return key_of(board)


def test_unpruned_the_engine_finds_as_many_positions_as_the_yardstick():
    for case in cases("hermann_yardstick"):
        if case["result"] == "lost" and int(case["positions"]) < 10**6:
            start = pack(engine.lay_out(int(case["deal"]), Rules()))
            verdict, reached = search(*start, every_move, ignoring_column_order, 10**6, Trial())
            assert (verdict, len(reached)) == (LOST, int(case["positions"]))
