"""Evaluating positions incrementally.

All that a column contributes by itself, to the hand-made cost and to the network's first layer, is
remembered. So a move costs only the columns that it turns into something not seen before.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.splitmix import GOLDEN
from dealkit.jit.vectors import add, load, store
from dealkit.nn.network import (
    Network,
    Shape,
    activations_dtype,
    output,
    shape_of,
    with_features,
)
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.column import Card
from hermann_solver.evaluation.handmade import APPRAISAL, Weights, appraise_column, total_cost
from hermann_solver.evaluation.origin import origin_of
from hermann_solver.evaluation.solver_features import (
    MOST_FEATURES,
    OUTLINE,
    SURVEY,
    column_features,
    shared_features,
)
from hermann_solver.plain.position import COLUMNS

# The network gives a position's *value*: how far good play will bring the hand-made cost down.
UNIT_BITS = 8  # after the binary point of its first layer
MOVE_COST = 16  # in the units of an evaluation
WEIGHT_SHIFT = 2  # the hand-made weights are four times finer

CACHE_BITS = 10


@cache
def _cached_column_dtype(shape: Shape) -> np.dtype[np.void]:
    fields = [
        ("share", np.int16, (shape.units,)),  # of the accumulator
        ("column", np.int64),
        ("appraisal", APPRAISAL),
        ("context", np.int32),
        ("outline", OUTLINE),
    ]
    return np.dtype(fields, align=True)


@cache
def _scratch_dtype(shape: Shape) -> np.dtype[np.void]:
    fields = [
        ("activations", activations_dtype(shape)),
        ("features", np.int16, (MOST_FEATURES,)),
        ("survey", SURVEY),
    ]
    return np.dtype(fields, align=True)


class Evaluator(NamedTuple):
    """A network and weights, with a cache of columns that holds for one layout only."""

    network: Network
    weights: Weights
    columns: Records
    outlines: Records
    appraisals: Records
    scratch: Record


def new_evaluator(network: Network, weights: Weights) -> Evaluator:
    shape = shape_of(network)
    columns = np.zeros(1 << CACHE_BITS, _cached_column_dtype(shape))
    outlines, appraisals = np.zeros(COLUMNS, OUTLINE), np.zeros(COLUMNS, APPRAISAL)
    return Evaluator(
        network, weights, columns, outlines, appraisals, new_record(_scratch_dtype(shape))
    )


@inline
def forget_columns(evaluator: Evaluator) -> None:
    """Empty the cache, for another layout or other weights."""
    for known in evaluator.columns:
        known["context"] = 0


@kernel
def evaluate(board: Board, layout: Layout, evaluator: Evaluator) -> tuple[int, int]:
    """A position's hand-made cost, and the network's output."""
    network, scratch, outlines = evaluator.network, evaluator.scratch, evaluator.outlines
    origin = origin_of(board, layout)
    accumulator = load(scratch["activations"]["zeros"], network["first"])
    for index in range(COLUMNS):
        known = _recall(board, layout, evaluator, index, origin)
        accumulator = add(accumulator, load(known["share"], network["first"]))
        outlines[index], evaluator.appraisals[index] = known["outline"], known["appraisal"]
    features = scratch["features"]
    count = shared_features(board, layout, origin, outlines, scratch["survey"], features)
    accumulator = with_features(accumulator, network, features, count)
    cost = total_cost(board, layout, evaluator.weights, evaluator.appraisals) >> WEIGHT_SHIFT
    return cost, output(network, accumulator, board["stage"], scratch["activations"])


@inline
def _recall(board: Board, layout: Layout, evaluator: Evaluator, index: int, origin: Card) -> Record:
    column = board["columns"][index]
    context = ((index + 1) << 13) | (board["stage"] << 10) | (board["needed"] << 5) | origin
    slot = (np.uint64(column) + (np.uint64(context) << np.uint64(36))) * GOLDEN
    known: Record = evaluator.columns[slot >> np.uint64(64 - CACHE_BITS)]
    if known["column"] != column or known["context"] != context:
        known["column"], known["context"] = column, context
        features = evaluator.scratch["features"]
        count = column_features(board, layout, index, origin, known["outline"], features)
        zeros = load(evaluator.scratch["activations"]["zeros"], known["share"])
        store(known["share"], with_features(zeros, evaluator.network, features, count))
        appraise_column(board, layout, evaluator.weights, index, known["appraisal"])
    return known
