"""Training the solver: its network learns from its own searches, and it should win soon."""

import numpy as np

from dealkit.jit.kernel import Records, kernel
from hermann_solver.compiled.board import Layout, pack
from hermann_solver.evaluation.evaluator import Evaluator
from hermann_solver.evaluation.network import UNIT_BITS
from hermann_solver.search.base import WON
from hermann_solver.solving.guide import FOLDER, NarrowParameters, SolverGuide
from hermann_solver.solving.narrow import Narrow
from hermann_solver.training.backup import backed_up_values
from hermann_solver.training.trainee import SAMPLE, Trainee, describe, training_position

# Positions of one search are much alike, so many short searches teach more than a few long ones.
SAMPLING_BUDGET = 3000
SHARE_KEPT = 0.3

TRIAL_BUDGET = 20_000
FAILURE = 3 * TRIAL_BUDGET  # the positions that a search without a win counts for


def search_deal(guide: SolverGuide, deal: int, budget: int) -> tuple[Narrow, bool]:
    search = Narrow(*pack(training_position(deal)), guide)
    return search, search.advance(budget + 1, budget) == WON


def samples_of_deal(guide: SolverGuide, deal: int) -> tuple[Records, bool]:
    search, won = search_deal(guide, deal, SAMPLING_BUDGET)
    value = backed_up_values(search)
    kept = np.flatnonzero(np.random.default_rng(deal).random(len(value)) < SHARE_KEPT)
    samples = np.empty(len(kept), SAMPLE)
    _describe_nodes(search.tree.nodes[kept], search.layout, search.evaluator, samples)
    samples["target"] = value[kept] / (1 << UNIT_BITS)
    return samples, won


def loss(guide: SolverGuide, deal: int) -> float:
    search, won = search_deal(guide, deal, TRIAL_BUDGET)
    return float(np.log(search.positions if won else FAILURE))


@kernel
def _describe_nodes(nodes: Records, layout: Layout, evaluator: Evaluator, samples: Records) -> None:
    for number in range(len(nodes)):
        describe(nodes[number]["board"], layout, evaluator, samples[number])


SOLVER = Trainee(
    FOLDER,
    NarrowParameters,
    samples_of_deal,
    deals_in_a_round=60,
    samples_in_a_round=25_000,
    rate=0.0015,
    targets_are_chances=False,
    loss=loss,
    deals_in_a_generation=400,
    step=8.0,
    parameters_that_are_costs=("trust", "trust_at_deal", "margin"),
)
