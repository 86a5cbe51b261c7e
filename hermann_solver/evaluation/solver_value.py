"""How good a position looks to the solver: a hand-made cost, and a network's *value*.

The value is how far the network expects good play to bring the cost down.
"""

from dealkit.jit.kernel import Integers, kernel
from dealkit.jit.vectors import add, load, zeros
from dealkit.nn.network import Network, output, with_features
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.evaluation.columns import Evaluator, claim, entry_for, fill, new_evaluator
from hermann_solver.evaluation.handmade import Weights, appraise_column, total_cost
from hermann_solver.evaluation.origin import origin_of
from hermann_solver.evaluation.solver_features import (
    OUTLINE,
    SURVEY,
    column_features,
    shared_features,
)
from hermann_solver.plain.position import COLUMNS

UNIT_BITS = 8  # after the binary point of the first layer
MOVE_COST = 16  # in the units of an evaluation
WEIGHT_SHIFT = 2  # the hand-made weights are four times finer


def new_solver_evaluator(network: Network) -> Evaluator:
    return new_evaluator(network, OUTLINE, SURVEY)


@kernel
def evaluate(
    board: Board, layout: Layout, evaluator: Evaluator, weights: Weights
) -> tuple[int, int]:
    """The cost and the value. Other weights need an empty cache."""
    network, outlines, features = (
        evaluator.network,
        evaluator.outlines,
        evaluator.scratch["features"],
    )
    origin, accumulator = origin_of(board, layout), zeros(network["first"])
    situation = (board["stage"] << 10) | (board["needed"] << 5) | origin
    for index in range(COLUMNS):
        column, context = board["columns"][index], (index + 1) << 13 | situation
        entry = entry_for(evaluator, column, context)
        if claim(entry, column, context):
            fill(
                entry,
                evaluator,
                column_features(board, layout, index, origin, entry["outline"], features),
            )
            appraise_column(board, layout, weights, index, entry["outline"])
        accumulator = add(accumulator, load(entry["accumulator"], network["first"]))
        outlines[index] = entry["outline"]
    count = shared_features(board, layout, origin, outlines, evaluator.scratch["survey"], features)
    value = output(network, with_features(accumulator, network, features, count), board["stage"])
    return total_cost(board, layout, weights, outlines) >> WEIGHT_SHIFT, value


@kernel
def list_features(board: Board, layout: Layout, evaluator: Evaluator, features: Integers) -> int:
    """Write all of a position's features, for training, and return how many there are."""
    origin, outlines, count = origin_of(board, layout), evaluator.outlines, 0
    for index in range(COLUMNS):
        count += column_features(board, layout, index, origin, outlines[index], features[count:])
    survey = evaluator.scratch["survey"]
    return count + shared_features(board, layout, origin, outlines, survey, features[count:])
