"""What fitting and tuning need to know about the thing that they train."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dealkit.jit.kernel import Record, Records, inline
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.evaluation.evaluator import Evaluator
from hermann_solver.evaluation.features.column import column_features
from hermann_solver.evaluation.features.families import MOST_FEATURES
from hermann_solver.evaluation.features.origin import origin_of
from hermann_solver.evaluation.features.shared import shared_features
from hermann_solver.evaluation.guide import Guide
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.position import COLUMNS, EVERY_RULES, Position, Rules

SAMPLE = np.dtype(
    [
        ("target", np.float32),
        ("stage", np.int16),
        ("count", np.int16),
        ("features", np.uint16, MOST_FEATURES),
    ]
)

# Two deals in three are played under the default rules.
RULES_IN_TURN = [Rules()] * 13 + EVERY_RULES


class Trainee(NamedTuple):
    folder: Path
    parameters_type: Callable[..., Any]

    # For fitting. `samples_of_deal` also tells whether the deal was won.
    samples_of_deal: Callable[[Guide[Any], int], tuple[Records, bool]]
    deals_in_a_round: int
    samples_in_a_round: int
    rate: float
    targets_are_chances: bool

    # For tuning.
    loss: Callable[[Guide[Any], int], float]
    deals_in_a_generation: int
    step: float
    parameters_that_are_costs: tuple[str, ...]


def training_rules(deal: int) -> Rules:
    return RULES_IN_TURN[deal % len(RULES_IN_TURN)]


def training_position(deal: int) -> Position:
    return lay_out(deal, training_rules(deal))


@inline
def describe(board: Board, layout: Layout, evaluator: Evaluator, sample: Record) -> None:
    """Fill in all of a sample but its target."""
    origin, features, count = origin_of(board, layout), sample["features"], 0
    outlines, survey = evaluator.outlines, evaluator.scratch["survey"]
    for index in range(COLUMNS):
        count += column_features(board, layout, index, origin, outlines[index], features[count:])
    count += shared_features(board, layout, origin, outlines, survey, features[count:])
    sample["count"], sample["stage"] = count, board["stage"]
