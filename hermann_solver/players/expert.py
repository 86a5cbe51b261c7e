"""The expert gets a second opinion on the planner's best plans.

It tries them all on the same samples of the unseen cards: it turns the sampled card and plans
again. The cost of that second plan counts as much as the cost of the first. After each round of
samples the worse half of the plans drops out.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, Record, Records, inline, kernel
from dealkit.jit.splitmix import GOLDEN, draw_below, mix, shuffle
from hermann_solver.compiled.board import BOARD, CARDS, Layout
from hermann_solver.compiled.moves import DEAL, source_of
from hermann_solver.compiled.steps import take_step
from hermann_solver.plain.position import COLUMNS
from hermann_solver.players.guide import PlayerGuide
from hermann_solver.players.planner import (
    FOUND,
    NONE_EXISTS,
    Planner,
    board_before,
    find_plans,
    new_planner,
    next_plan,
)
from hermann_solver.players.view import count_unseen, imagine, list_unseen

PLANS_CONSIDERED, CANDIDATES = 40, 5
FOR_A_COLUMN = 3  # the most candidates that turn the same card, so that they are not all alike
MARGIN = 120  # a plan that costs this much more than the best is no candidate
PROBE_POSITIONS, MOST_PROBE_POSITIONS = 500, 2000
SWING = 1500  # the most that one sample can count for or against a plan
SPARE = CANDIDATES  # the index of an extra candidate, which is scratch space

# A plan: its entry in the planner's tree, its last step and the board before that. `total` adds up
# its costs over the samples.
CANDIDATE = np.dtype(
    [("before", BOARD), *((name, np.int64) for name in ("step", "entry", "cost", "total"))],
    align=True,
)


class Expert(NamedTuple):
    """The expert's working memory, which must not be reused for another game."""

    probe: Planner
    candidates: Records
    cards: Integers  # the unseen cards, in the order of the current sample
    taken: Integers  # how many candidates turn a card in each column, and how many deal
    world: Layout  # the layout that the current sample makes
    world_seen: Layout  # the player's view of that layout


def new_expert(guide: PlayerGuide, seen: Layout) -> Expert:
    world, world_seen = np.array([seen, seen])
    return Expert(
        new_planner(guide, MOST_PROBE_POSITIONS),
        np.zeros(CANDIDATES + 1, CANDIDATE),
        np.zeros(CARDS, np.int8),
        np.zeros(COLUMNS + 1, np.int8),
        world,
        world_seen,
    )


@kernel
def choose_plan(
    expert: Expert, planner: Planner, seen: Layout, samples: int, random_state: np.uint64
) -> int:
    """The entry of the best among the plans that the planner has just found."""
    count = _shortlist(expert, planner)
    expected = expert.candidates[0]["cost"]
    while count > 1:
        random_state = mix(random_state + GOLDEN)
        for sample in range(samples):
            _draw_sample(expert, seen, sample, samples, random_state)
            for at in range(count):
                candidate = expert.candidates[at]
                candidate["total"] += candidate["cost"] + _try(expert, candidate, seen, expected)
        _sort(expert.candidates, count)
        count = (count + 1) // 2
    return int(expert.candidates[0]["entry"])


@inline
def _shortlist(expert: Expert, planner: Planner) -> int:
    """Make the planner's best plans the candidates, and return how many there are."""
    for place in range(len(expert.taken)):
        expert.taken[place] = 0
    count = 0
    for _ in range(PLANS_CONSIDERED):
        number, cost = next_plan(planner)
        if count == CANDIDATES or (count and cost > expert.candidates[0]["cost"] + MARGIN):
            break
        entry = planner.plans[number]["entry"]
        step = planner.tree.entries[entry]["step"]
        place = COLUMNS if step == DEAL else source_of(step)
        if expert.taken[place] < FOR_A_COLUMN:
            expert.taken[place] += 1
            candidate = expert.candidates[count]
            candidate["before"], candidate["step"] = board_before(planner.tree, entry), step
            candidate["entry"], candidate["cost"], candidate["total"] = entry, cost, 0
            count += 1
    return count


@inline
def _draw_sample(
    expert: Expert, seen: Layout, sample: int, samples: int, random_state: np.uint64
) -> None:
    """Shuffle the unseen cards. The first is stratified: the samples cover all kinds evenly."""
    cards = expert.cards[: list_unseen(seen, expert.cards)]
    first = (sample * len(cards) + draw_below(random_state, len(cards))) // samples
    cards[0], cards[first] = cards[first], cards[0]
    shuffle(cards[1:], int(np.int64(mix(random_state + np.uint64(sample)))))


@kernel
def _try(expert: Expert, candidate: Record, seen: Layout, expected: int) -> int:
    """How much more than `expected` the next plan costs, in the sample that was drawn last."""
    expert.candidates[SPARE] = candidate
    board = expert.candidates[SPARE]["before"]
    imagine(board, seen, expert.cards, candidate["step"], expert.world)
    take_step(board, expert.world, candidate["step"])
    count_unseen(board, expert.world, expert.world_seen)
    outcome = find_plans(
        expert.probe, board, expert.world_seen, PROBE_POSITIONS, MOST_PROBE_POSITIONS
    )
    if outcome != FOUND:
        return SWING if outcome == NONE_EXISTS else 0
    return min(max(next_plan(expert.probe)[1] - expected, -SWING), SWING)


@inline
def _sort(candidates: Records, count: int) -> None:
    for end in range(1, count):
        candidates[SPARE], at = candidates[end], end
        while at and candidates[at - 1]["total"] > candidates[SPARE]["total"]:
            candidates[at] = candidates[at - 1]
            at -= 1
        candidates[at] = candidates[SPARE]
