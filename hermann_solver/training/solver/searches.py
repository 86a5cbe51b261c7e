"""The solver's searches in training: what they teach its network, and how soon they win."""

import numpy as np

from dealkit.jit.kernel import Records, kernel
from hermann_solver.compiled.board import ROWS, Layout, set_rules
from hermann_solver.compiled.dealing import lay_out_deal
from hermann_solver.evaluation.solver_value import UNIT_BITS, Evaluator
from hermann_solver.proof.prover import Prover, begin, forget, prove
from hermann_solver.search import WON
from hermann_solver.solving.guide import SolverGuide
from hermann_solver.solving.portfolio import Attempt
from hermann_solver.solving.workspace import own_workspace
from hermann_solver.training.rules import training_rules
from hermann_solver.training.solver.backup import Floats, backed_up_values
from hermann_solver.training.solver.samples import SAMPLE, describe

# Positions of one search are much alike, so many short searches teach more than a few long ones.
SAMPLING_BUDGET = 6000
SHARE_KEPT = 0.3

TRIAL_BUDGET = 20_000
FAILURE = 2 * TRIAL_BUDGET  # the positions that a search without a win counts for


# An ending's value comes from the prover. One that is hard to refute was nearly good enough.
ENDING_BUDGET = 2000
WON_ENDING, FOR_EACH_DOUBLING = 700, 26

POOL_STATES_IN_AN_EVALUATION = 4  # by their time
EFFORT_BESIDES = 1000  # so that the easiest deals do not decide the tuning


def search_deal(guide: SolverGuide, deal: int, budget: int) -> tuple[Attempt, bool]:
    workspace = own_workspace()
    set_rules(workspace.layout, training_rules(deal))
    lay_out_deal(workspace.board, workspace.layout, deal, workspace.line)
    forget(workspace.narrow.prover)
    attempt = Attempt(workspace, guide)
    attempt.start(budget)
    return attempt, attempt.advance(budget, budget) == WON


def samples_of_deal(guide: SolverGuide, deal: int) -> tuple[Records, bool]:
    attempt, won = search_deal(guide, deal, SAMPLING_BUDGET)
    narrow, layout = attempt.narrow, own_workspace().layout
    nodes = narrow.tree.nodes[: narrow.tree.state["expanded"] - (not won)]
    endings = np.zeros(len(nodes))
    _value_endings(nodes, layout, narrow.prover, endings)
    value = backed_up_values(narrow, layout, endings)
    kept = np.flatnonzero(np.random.default_rng(deal).random(len(value)) < SHARE_KEPT)
    samples = np.empty(len(kept), SAMPLE)
    _describe_nodes(nodes[kept], layout, narrow.evaluator, samples)
    samples["target"] = value[kept] / (1 << UNIT_BITS)
    return samples, won


def loss(guide: SolverGuide, deal: int) -> float:
    attempt, won = search_deal(guide, deal, TRIAL_BUDGET)
    evaluated = attempt.narrow.tree.state["positions"]
    effort = evaluated + (attempt.positions - evaluated) / POOL_STATES_IN_AN_EVALUATION
    return float(np.log(EFFORT_BESIDES + (effort if won else FAILURE)))


@kernel
def _value_endings(nodes: Records, layout: Layout, prover: Prover, values: Floats) -> None:
    for number in range(len(nodes)):
        if nodes[number]["board"]["stage"] == ROWS:
            forget(prover)
            begin(prover, nodes[number]["board"])
            is_won = prove(prover, layout, ENDING_BUDGET) == WON
            doublings = np.log2(prover.state["positions"])
            values[number] = WON_ENDING if is_won else FOR_EACH_DOUBLING * doublings


@kernel
def _describe_nodes(nodes: Records, layout: Layout, evaluator: Evaluator, samples: Records) -> None:
    for number in range(len(nodes)):
        describe(nodes[number]["board"], layout, evaluator, samples[number])
