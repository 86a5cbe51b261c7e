"""Judging states incrementally: all that a column contributes by itself is remembered."""

from decimal import Decimal
from functools import cache
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, Record, Records, inline, kernel, new_record
from dealkit.jit.splitmix import GOLDEN
from dealkit.jit.vectors import add, load, store
from dealkit.nn.features import feature
from dealkit.nn.network import (
    Network,
    Shape,
    activations_dtype,
    output_with_shortcut,
    shape_of,
    with_features,
)
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.column import Card
from hermann_solver.evaluation.origin import origin_of
from hermann_solver.evaluation.player_features import (
    HEADS,
    MOST_FEATURES,
    OUTLINE,
    SURVEY,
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


CACHE_BITS = 10


class Judge(NamedTuple):
    """A network, with a cache of columns. That holds for all views of one game."""

    network: Network
    columns: Records
    outlines: Records
    scratch: Record


def new_judge(network: Network) -> Judge:
    column, scratch = _dtypes(shape_of(network))
    columns, outlines = np.zeros(1 << CACHE_BITS, column), np.zeros(COLUMNS, OUTLINE)
    return Judge(network, columns, outlines, new_record(scratch))


@cache
def _dtypes(shape: Shape) -> tuple[np.dtype[np.void], np.dtype[np.void]]:
    accumulator = ("accumulator", np.int16, (shape.units,))
    column = [accumulator, ("outline", OUTLINE), ("column", np.int64), ("context", np.int64)]
    scratch = [
        accumulator,
        ("activations", activations_dtype(shape)),
        ("features", np.int16, (MOST_FEATURES,)),
        ("survey", SURVEY),
    ]
    return np.dtype(column, align=True), np.dtype(scratch, align=True)


@kernel
def look_at(judge: Judge, pool: Pool, seen: Layout) -> None:
    """Work out the first layer, so that `log_odds` can be asked of any head."""
    network, scratch, origin = judge.network, judge.scratch, origin_of(pool["board"], seen)
    accumulator = load(scratch["activations"]["zeros"], network["first"])
    for index in range(COLUMNS):
        known = _recall(judge, pool["board"], seen, index, origin)
        accumulator = add(accumulator, load(known["accumulator"], network["first"]))
        judge.outlines[index] = known["outline"]
    features = scratch["features"]
    store(scratch["accumulator"], accumulator)
    count = shared_features(pool, seen, origin, judge.outlines, scratch["survey"], features)
    accumulator = load(scratch["accumulator"], network["first"])
    store(scratch["accumulator"], with_features(accumulator, network, features, count))


@kernel
def log_odds(judge: Judge, head: int) -> int:
    """Of winning, from the state that was looked at last."""
    accumulator = load(judge.scratch["accumulator"], judge.network["first"])
    return output_with_shortcut(judge.network, accumulator, head, judge.scratch["activations"])


@inline
def head_for(kind: int, pool: Pool, seen: Layout) -> int:
    return feature(HEADS, kind, int(pool["board"]["stage"]), int(seen["pile_runs"]))


@kernel
def list_features(judge: Judge, pool: Pool, seen: Layout, features: Integers) -> int:
    """Write all of a state's features, without the cache, and return how many there are."""
    board, outlines, count = pool["board"], judge.outlines, 0
    origin = origin_of(board, seen)
    for index in range(COLUMNS):
        count += column_features(board, seen, index, origin, outlines[index], features[count:])
    survey = judge.scratch["survey"]
    return count + shared_features(pool, seen, origin, outlines, survey, features[count:])


@inline
def _recall(judge: Judge, board: Board, seen: Layout, index: int, origin: Card) -> Record:
    column = board["columns"][index]
    context = ((index + 1) << 8) | (board["stage"] << 5) | origin
    slot = (np.uint64(column) + (np.uint64(context) << np.uint64(40))) * GOLDEN
    known: Record = judge.columns[slot >> np.uint64(64 - CACHE_BITS)]
    if known["column"] != column or known["context"] != context:
        known["column"], known["context"] = column, context
        features = judge.scratch["features"]
        count = column_features(board, seen, index, origin, known["outline"], features)
        zeros = load(judge.scratch["activations"]["zeros"], known["accumulator"])
        store(known["accumulator"], with_features(zeros, judge.network, features, count))
    return known
