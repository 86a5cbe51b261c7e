"""Training the planner: its network learns from its own games by TD(λ), and it should win often."""

import os

import numpy as np

from benchmarks.training.task import SAMPLE, Task, describe, training_position
from dealkit.kernel import Integers, Records, kernel
from hermann_solver.learned.network import UNIT_BITS
from hermann_solver.packed.board import Layout, pack
from hermann_solver.packed.steps import take_step
from hermann_solver.players.habits import FOLDER, Habits, PlayerGuide
from hermann_solver.players.planner import (
    FOUND,
    WINNING,
    Planner,
    find_plans,
    new_planner,
    next_plan,
)
from hermann_solver.players.view import count_unseen
from hermann_solver.search.tree import make_child

POSITIONS = int(
    os.environ.get("POS", 200)
)  # for a decision: a weak planner plays many more games, and teaches nearly the same
MOST_POSITIONS = 6000
MOST_PLANS = 51  # each turns one of 45 cards, or deals
LAMBDA = float(os.environ.get("LAM", 0.8))
CONSOLATION = float(
    os.environ.get("CON", 0.3)
)  # for a loss with every card turned, so that losses teach something too


def lesson(guide: PlayerGuide, deal: int) -> tuple[Records, bool]:
    samples, chances, reward = _play(guide, deal)
    target = reward
    for number in reversed(range(len(samples))):
        samples["target"][number] = target
        target = LAMBDA * target + (1 - LAMBDA) * chances[number]
    return samples, reward == 1


def loss(guide: PlayerGuide, deal: int) -> float:
    return -_play(guide, deal)[2]


def _play(guide: PlayerGuide, deal: int) -> tuple[Records, list[float], float]:
    """A sample for each plan carried out, the network's chance for it, and the game's reward."""
    start = training_position(deal)
    (board, layout), (_, seen) = pack(start), pack(start.as_seen())
    samples, log_odds = np.empty(MOST_PLANS, SAMPLE), np.empty(MOST_PLANS, np.int64)
    boards, planner = np.array([board]), new_planner(guide, MOST_POSITIONS)
    plans, won = _play_plans(planner, boards, layout, seen, samples, log_odds)
    chances = 1 / (1 + np.exp(-log_odds[:plans] / (1 << UNIT_BITS)))
    turned = 1 - seen["unseen"].sum() / 94
    return samples[:plans], chances.tolist(), 1.0 if won else CONSOLATION * turned**4


@kernel
def _play_plans(
    planner: Planner,
    boards: Records,
    layout: Layout,
    seen: Layout,
    samples: Records,
    log_odds: Integers,
) -> tuple[int, bool]:
    tree, plans = planner.tree, 0
    while True:
        count_unseen(boards[0], layout, seen)
        if find_plans(planner, boards[0], seen, POSITIONS, MOST_POSITIONS) != FOUND:
            return plans, False
        entry, cost = next_plan(planner)
        if cost == WINNING:
            return plans, True
        parent, step = tree.entries[entry]["parent"], tree.entries[entry]["step"]
        boards[0] = tree.nodes[parent]["board"]
        describe(make_child(tree, seen, parent, step), seen, planner.evaluator, samples[plans])
        log_odds[plans] = tree.entries[entry]["promise"]
        take_step(boards[0], layout, step)
        plans += 1


PLAYER = Task(
    FOLDER,
    Habits,
    lesson,
    deals_in_a_round=100,
    lessons_in_a_round=int(os.environ.get("LES", 12_000)),
    rate=float(os.environ.get("LR", 0.004)),
    targets_are_chances=True,
    loss=loss,
    deals_in_a_generation=1000,
    step=30.0,
    costs_in_the_plan=Habits._fields,
)
