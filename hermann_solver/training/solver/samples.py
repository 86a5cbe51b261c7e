"""A position as the solver's network learns from it."""

import numpy as np

from dealkit.jit.kernel import Record, inline
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.evaluation.origin import origin_of
from hermann_solver.evaluation.solver_features import (
    MOST_FEATURES,
    column_features,
    shared_features,
)
from hermann_solver.evaluation.solver_value import Evaluator
from hermann_solver.plain.position import COLUMNS

SAMPLE = np.dtype(
    [
        ("target", np.float32),
        ("stage", np.int16),
        ("count", np.int16),
        ("features", np.uint16, MOST_FEATURES),
    ]
)


@inline
def describe(board: Board, layout: Layout, evaluator: Evaluator, sample: Record) -> None:
    """Fill in all of a sample but its target."""
    origin, features, count = origin_of(board, layout), sample["features"], 0
    outlines, survey = evaluator.outlines, evaluator.scratch["survey"]
    for index in range(COLUMNS):
        count += column_features(board, layout, index, origin, outlines[index], features[count:])
    count += shared_features(board, layout, origin, outlines, survey, features[count:])
    sample["count"], sample["stage"] = count, board["stage"]
