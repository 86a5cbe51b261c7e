"""The players' value network, which gives the log-odds of winning from a state of the pool."""

from decimal import Decimal

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import inline, kernel
from dealkit.jit.vectors import add, load, store, zeros
from dealkit.nn.features import feature
from dealkit.nn.network import (
    output,
    with_features,
)
from hermann_solver.compiled.board import Layout
from hermann_solver.evaluation.columns import Evaluator, claim, entry_for, fill
from hermann_solver.evaluation.origin import origin_of
from hermann_solver.evaluation.player_features import (
    STACKS,
    column_features,
    shared_features,
)
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.states import Pool

UNIT_BITS = 10  # after the binary point of log-odds
CERTAIN = 1 << 16  # the chance of a sure win

# The table has a chance for every sixteenth of a unit. Decimals round alike on every machine.
_STEP_BITS, _STEPS = UNIT_BITS - 4, 160
_CHANCES = np.array(
    [round(CERTAIN / (1 + (Decimal(-step) / 16).exp())) for step in range(-_STEPS, _STEPS + 2)]
)


@inline
def chance_of(log_odds: int) -> int:
    above_least = min(max(log_odds + (_STEPS << _STEP_BITS), 0), 2 * _STEPS << _STEP_BITS)
    step, rest = above_least >> _STEP_BITS, above_least & ((1 << _STEP_BITS) - 1)
    return int(_CHANCES[step] + ((_CHANCES[step + 1] - _CHANCES[step]) * rest >> _STEP_BITS))


@kernel
def look_at(evaluator: Evaluator, pool: Pool, seen: Layout) -> None:
    """Work out a state's accumulator, so that `log_odds` can be asked of any layer stack."""
    network, scratch, board = evaluator.network, evaluator.scratch, pool["board"]
    origin, features, accumulator = (
        origin_of(board, seen),
        scratch["features"],
        zeros(network["first"]),
    )
    for index in range(COLUMNS):
        column, context = (
            board["columns"][index],
            ((index + 1) << 8) | (board["stage"] << 5) | origin,
        )
        entry = entry_for(evaluator, column, context)
        if claim(entry, column, context):
            fill(
                entry,
                evaluator,
                column_features(board, seen, index, origin, entry["outline"], features),
            )
        accumulator = add(accumulator, load(entry["accumulator"], network["first"]))
        evaluator.outlines[index] = entry["outline"]
    count = shared_features(pool, seen, origin, evaluator.outlines, scratch["survey"], features)
    store(scratch["accumulator"], with_features(accumulator, network, features, count))


@kernel
def log_odds(evaluator: Evaluator, stack: int) -> int:
    """The log-odds of winning from the state that was looked at last."""
    accumulator = load(evaluator.scratch["accumulator"], evaluator.network["first"])
    return output(evaluator.network, accumulator, stack)


@inline
def stack_for(kind: int, pool: Pool, seen: Layout) -> int:
    return feature(STACKS, kind, int(pool["board"]["stage"]), int(seen["pile_runs"]))


@kernel
def list_features(evaluator: Evaluator, pool: Pool, seen: Layout, features: Integers) -> int:
    """Write all of a state's features, without the cache, and return how many there are."""
    board, outlines, count = pool["board"], evaluator.outlines, 0
    origin = origin_of(board, seen)
    for index in range(COLUMNS):
        count += column_features(board, seen, index, origin, outlines[index], features[count:])
    survey = evaluator.scratch["survey"]
    return count + shared_features(pool, seen, origin, outlines, survey, features[count:])
