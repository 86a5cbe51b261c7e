"""Searching tuning deals, and turning each search into samples to learn from."""

from itertools import product

import numpy as np

from benchmarks.training.backup import backed_up_promise
from dealkit.kernel import Record, Records, kernel, new_record
from hermann_solver.learned.features import (
    MOST_FEATURES,
    SURVEY,
    column_features,
    origin_of,
    shared_features,
)
from hermann_solver.learned.guide import Guide
from hermann_solver.learned.narrow import Narrow
from hermann_solver.learned.network import UNIT_BITS
from hermann_solver.packed.board import Layout, pack
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.position import COLUMNS, VARIANTS, Rules

SAMPLE = np.dtype(
    [
        ("target", np.float32),
        ("stage", np.int16),
        ("count", np.int16),
        ("features", np.uint16, MOST_FEATURES),
    ]
)

# Positions of one search are much alike, so many short searches teach more than a few long ones.
BUDGET = 3000
SHARE_KEPT = 0.3

# Two deals in three are played under the default rules.
RULES_IN_TURN = [Rules()] * 13 + [Rules(*values) for values in product(*VARIANTS.values())]


def search_deal(deal: int, guide: Guide, budget: int) -> tuple[Narrow, int]:
    """A narrow search of a tuning deal, and how it ended."""
    search = Narrow(*pack(lay_out(deal, RULES_IN_TURN[deal % len(RULES_IN_TURN)])), guide)
    return search, search.advance(budget + 1, budget)


def samples_from(search: Narrow, rng: np.random.Generator) -> Records:
    promise = backed_up_promise(search)
    kept = np.flatnonzero(rng.random(len(promise)) < SHARE_KEPT)
    samples = describe(search, search.tree.nodes[kept])
    samples["target"] = promise[kept] / (1 << UNIT_BITS)
    return samples


def describe(search: Narrow, nodes: Records) -> Records:
    """A sample for each node, still without its target."""
    samples = np.empty(len(nodes), SAMPLE)
    _describe(nodes, search.layout, search.evaluator.outlines, new_record(SURVEY), samples)
    return samples


@kernel
def _describe(
    nodes: Records, layout: Layout, outlines: Records, survey: Record, samples: Records
) -> None:
    for number in range(len(nodes)):
        board, sample = nodes[number]["board"], samples[number]
        origin, features, count = origin_of(board, layout), sample["features"], 0
        for index in range(COLUMNS):
            outline = outlines[index]
            count += column_features(board, layout, index, origin, outline, features[count:])
        count += shared_features(board, layout, origin, outlines, survey, features[count:])
        sample["count"], sample["stage"] = count, board["stage"]
