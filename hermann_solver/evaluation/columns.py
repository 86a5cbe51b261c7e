"""The column cache of the players' value network.

Most features belong to one column. So the cache keeps the sum of a column's rows, and a move costs
only the columns that it turns into something new. It also keeps the column's *outline*: what the
features that tie the columns together need to know of it.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Record, Records, inline, new_record
from dealkit.jit.splitmix import GOLDEN
from dealkit.jit.vectors import store, zeros
from dealkit.nn.network import Network, shape_of, with_features
from hermann_solver.compiled.column import Column
from hermann_solver.evaluation.player_features import OUTLINE, SURVEY
from hermann_solver.plain.position import COLUMNS

CACHE_BITS = 10
MOST_FEATURES = 416  # of a position


class Evaluator(NamedTuple):
    """A network with its working memory. The cache holds for the positions of one deal."""

    network: Network
    columns: Records
    outlines: Records  # of the position at hand
    scratch: Record


def new_evaluator(network: Network) -> Evaluator:
    column, scratch = _types(shape_of(network).units)
    columns = np.zeros(1 << CACHE_BITS, column)
    outlines = np.zeros(COLUMNS, OUTLINE)
    return Evaluator(network, columns, outlines, new_record(scratch))


@cache
def _types(units: int) -> tuple[np.dtype[np.void], np.dtype[np.void]]:
    accumulator = ("accumulator", np.int16, (units,))
    column = [accumulator, ("outline", OUTLINE), ("column", np.int64), ("context", np.int64)]
    scratch = [accumulator, ("features", np.int16, (MOST_FEATURES,)), ("survey", SURVEY)]
    return np.dtype(column, align=True), np.dtype(scratch, align=True)


@inline
def entry_for(evaluator: Evaluator, column: Column, context: int) -> Record:
    """`context` stands for all else that the column's features depend on, and is never 0."""
    slot = (np.uint64(column) + (np.uint64(context) << np.uint64(36))) * GOLDEN
    entry: Record = evaluator.columns[slot >> np.uint64(64 - CACHE_BITS)]
    return entry


@inline
def claim(entry: Record, column: Column, context: int) -> bool:
    """Make the entry this column's. Return whether it was another's, and so must be filled."""
    if entry["column"] == column and entry["context"] == context:
        return False
    entry["column"], entry["context"] = column, context
    return True


@inline
def fill(entry: Record, evaluator: Evaluator, count: int) -> None:
    """Give an entry the sum of the first `count` features in the scratch space."""
    network, features = evaluator.network, evaluator.scratch["features"]
    store(entry["accumulator"], with_features(zeros(network["first"]), network, features, count))
