"""Training the planner: its network learns from its own games by TD(λ), and it should win often."""

import numpy as np

from dealkit.jit.kernel import Integers, Records, kernel
from hermann_solver.compiled.board import Layout, pack
from hermann_solver.compiled.steps import take_step
from hermann_solver.evaluation.network import UNIT_BITS
from hermann_solver.players.guide import FOLDER, PlannerParameters, PlayerGuide
from hermann_solver.players.planner import (
    FOUND,
    WINNING,
    Planner,
    board_before,
    find_plans,
    new_planner,
    next_plan,
)
from hermann_solver.players.view import count_unseen
from hermann_solver.training.solver.samples import SAMPLE, Trainee, describe, training_position

POSITIONS = 600  # for a decision: a weaker planner plays more games, and teaches nearly the same
MOST_POSITIONS = 6000
MOST_PLANS = 51  # each turns one of 45 cards, or deals
HIDDEN_CARDS = 94
LAMBDA = 0.65
CONSOLATION = 0.2  # for a loss with every card turned, so that losses teach something too


def samples_of_deal(guide: PlayerGuide, deal: int) -> tuple[Records, bool]:
    samples, chances, reward = _play(guide, deal)
    target = reward
    for number in reversed(range(len(samples))):
        samples["target"][number] = target
        target = LAMBDA * target + (1 - LAMBDA) * chances[number]
    return samples, reward == 1


def loss(guide: PlayerGuide, deal: int) -> float:
    return -_play(guide, deal)[2]


def _play(guide: PlayerGuide, deal: int) -> tuple[Records, list[float], float]:
    """The outlook of each plan carried out, the network's chance for it, and the game's reward."""
    start = training_position(deal)
    (board, layout), (_, seen) = pack(start), pack(start.as_seen())
    samples, log_odds = np.empty(MOST_PLANS, SAMPLE), np.empty(MOST_PLANS, np.int64)
    boards, planner = np.array([board, board]), new_planner(guide, MOST_POSITIONS)
    plans, won = _play_plans(planner, boards, layout, seen, samples, log_odds)
    chances = 1 / (1 + np.exp(-log_odds[:plans] / (1 << UNIT_BITS)))
    turned = 1 - seen["unseen"].sum() / HIDDEN_CARDS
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
        number, cost = next_plan(planner)
        if cost == WINNING:
            return plans, True
        plan = planner.plans[number]
        boards[1] = board_before(tree, plan["outlook"])
        take_step(boards[1], seen, tree.entries[plan["outlook"]]["step"])
        describe(boards[1], seen, planner.evaluator, samples[plans])
        log_odds[plans] = plan["log_odds"]
        boards[0] = board_before(tree, plan["entry"])
        take_step(boards[0], layout, tree.entries[plan["entry"]]["step"])
        plans += 1


PLAYER = Trainee(
    FOLDER,
    PlannerParameters,
    samples_of_deal,
    deals_in_a_round=100,
    samples_in_a_round=10_000,
    rate=0.003,
    targets_are_chances=True,
    loss=loss,
    deals_in_a_generation=1000,
    step=60.0,
    parameters_that_are_costs=PlannerParameters._fields,
)
