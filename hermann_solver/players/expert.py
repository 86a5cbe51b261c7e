"""The expert looks past the next card turned.

It tries the planner's best plans on the same samples of the unseen cards. In each sample it turns
the card and plans on, and the cost that it reaches counts against the plan. After each round of
samples the worse half of the plans drops out.
"""

from typing import NamedTuple

import numpy as np

from dealkit.kernel import Integers, Record, Records, inline, kernel
from dealkit.splitmix import GOLDEN, draw_below, mix
from hermann_solver.packed.board import BOARD, CARDS, Board, Layout
from hermann_solver.packed.moves import DEAL, source_of
from hermann_solver.packed.steps import take_step
from hermann_solver.plain.position import COLUMNS
from hermann_solver.players.habits import PlayerGuide
from hermann_solver.players.planner import (
    FOUND,
    NONE_EXISTS,
    PLANS,
    WINNING,
    Planner,
    find_plans,
    new_planner,
    next_plan,
)
from hermann_solver.players.view import count_unseen, imagine, list_unseen, shuffle_from


class Tuning(NamedTuple):
    candidates: int = 8
    for_a_column: int = 3  # so that the candidates are not all variations of one plan
    margin: int = 200  # a plan that costs this much more than the best is no candidate
    probe_positions: int = 150
    plans_ahead: int = 1
    swing: int = 1500  # the most that one sample can count for or against a plan


TUNING = Tuning()

# A plan, by its entry in the planner's tree and its last step.
CANDIDATE = np.dtype(
    [("before", BOARD), ("step", np.int64), ("entry", np.int64), ("total", np.int64)], align=True
)


class Expert(NamedTuple):
    """Its working memory, which is good for one game."""

    probe: Planner
    candidates: Records  # and a spare one at the end
    cards: Integers
    taken: Integers  # the candidates for each column, and for the deal
    world: Layout  # a sample
    world_seen: Layout  # the view within that sample
    tuning: Tuning


def new_expert(guide: PlayerGuide, seen: Layout, tuning: Tuning) -> Expert:
    world, world_seen = np.array([seen, seen])
    return Expert(
        new_planner(guide, 4 * tuning.probe_positions),
        np.zeros(tuning.candidates + 1, CANDIDATE),
        np.zeros(CARDS, np.int8),
        np.zeros(COLUMNS + 1, np.int8),
        world,
        world_seen,
        tuning,
    )


@kernel
def choose_plan(
    expert: Expert, planner: Planner, seen: Layout, samples: int, luck: np.uint64
) -> int:
    """The entry of the best among the plans that the planner has just found."""
    count, expected = _shortlist(expert, planner)
    while count > 1:
        luck = mix(luck + GOLDEN)
        for sample in range(samples):
            draw_sample(expert, seen, sample, samples, luck)
            for at in range(count):
                candidate = expert.candidates[at]
                candidate["total"] += try_plan(expert, candidate, seen, expected)
        _sort(expert.candidates, count)
        count = (count + 1) // 2
    return int(expert.candidates[0]["entry"])


@inline
def _shortlist(expert: Expert, planner: Planner) -> tuple[int, int]:
    """Fill in the candidates, and return how many there are and what the best one costs."""
    tree, tuning = planner.tree, expert.tuning
    for place in range(len(expert.taken)):
        expert.taken[place] = 0
    count = lowest = 0
    while count < tuning.candidates and tree.queues.sizes[PLANS]:
        entry, cost = next_plan(planner)
        lowest = lowest if count else cost
        if cost > lowest + tuning.margin:
            break
        step = tree.entries[entry]["step"]
        place = COLUMNS if step == DEAL else source_of(step)
        if expert.taken[place] < tuning.for_a_column:
            expert.taken[place] += 1
            candidate = expert.candidates[count]
            candidate["before"] = tree.nodes[tree.entries[entry]["parent"]]["board"]
            candidate["step"], candidate["entry"], candidate["total"] = step, entry, 0
            count += 1
        if cost == WINNING:
            break
    return count, lowest


@kernel
def draw_sample(expert: Expert, seen: Layout, sample: int, samples: int, luck: np.uint64) -> None:
    """Put the unseen cards in a random order. Over the samples, the first is spread evenly."""
    cards = expert.cards[: list_unseen(seen, expert.cards)]
    first = (sample * len(cards) + draw_below(luck, len(cards))) // samples
    cards[0], cards[first] = cards[first], cards[0]
    shuffle_from(cards, 1, mix(luck + np.uint64(sample)))


@kernel
def try_plan(expert: Expert, candidate: Record, seen: Layout, expected: int) -> int:
    """How much more than `expected` a plan comes to cost, in the sample that was drawn last."""
    probe, tuning = expert.probe, expert.tuning
    expert.candidates[len(expert.candidates) - 1] = candidate
    board: Board = expert.candidates[len(expert.candidates) - 1]["before"]
    step, cost = int(candidate["step"]), expected
    imagine(board, seen, expert.cards, step, expert.world)
    for _ in range(tuning.plans_ahead):
        take_step(board, expert.world, step)
        count_unseen(board, expert.world, expert.world_seen)
        effort = tuning.probe_positions
        outcome = find_plans(probe, board, expert.world_seen, effort, 4 * effort)
        if outcome == NONE_EXISTS:
            return tuning.swing
        if outcome != FOUND:
            break
        entry, cost = next_plan(probe)
        if cost == WINNING:
            break
        step = probe.tree.entries[entry]["step"]
        parent = probe.tree.nodes[probe.tree.entries[entry]["parent"]]
        expert.candidates[len(expert.candidates) - 1]["before"] = parent["board"]
    return min(max(cost - expected, -tuning.swing), tuning.swing)


@inline
def _sort(candidates: Records, count: int) -> None:
    spare = len(candidates) - 1
    for end in range(1, count):
        candidates[spare], at = candidates[end], end
        while at and candidates[at - 1]["total"] > candidates[spare]["total"]:
            candidates[at] = candidates[at - 1]
            at -= 1
        candidates[at] = candidates[spare]
