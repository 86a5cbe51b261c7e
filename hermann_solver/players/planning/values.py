"""A plan's value: its log-odds of winning.

The judge rates the state in which the plan ends, and its outlook. Their weighted mean misses what
the turned card may be worth among the choices that are left. So a second, tiny network, the
*corrector*, adds to it. Its inputs are amounts, most of them from the plan's prospects.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.bits import bit_count, has_bit
from dealkit.jit.kernel import Integers, Record, Records, inline, kernel, new_record
from dealkit.nn.features import feature
from dealkit.nn.network import Network, activations_dtype, output_for_amounts, shape_of
from hermann_solver.compiled.board import Layout
from hermann_solver.compiled.column import CYCLE
from hermann_solver.plain.position import COLUMNS
from hermann_solver.players.judgement.chances import UNIT_BITS
from hermann_solver.players.judgement.families import AMOUNTS, CORRECTOR_HEADS
from hermann_solver.players.planning.prospects import TURNING_COLUMNS, WOULD_TAKE
from hermann_solver.pool.states import step_source

OUTLOOK_WEIGHT, END_WEIGHT = 2, 1
ONE = 1 << UNIT_BITS


class Corrector(NamedTuple):
    network: Network
    amounts: Integers  # of the plan that was valued last
    activations: Record


def new_corrector(network: Network) -> Corrector:
    activations = new_record(activations_dtype(shape_of(network)))
    return Corrector(network, np.zeros(AMOUNTS, np.int16), activations)


@kernel
def plan_value(corrector: Corrector, nodes: Records, number: int, end: int, seen: Layout) -> int:
    """Of the plan that turns a card at a node or deals from it, if the judge gives its `end`."""
    node = nodes[number]
    _measure(node, nodes[node["prospects"]["outlook"]], end, seen, corrector.amounts)
    head = corrector_head(node, seen)
    weighted = OUTLOOK_WEIGHT * int(node["prospects"]["best"]) + END_WEIGHT * end
    correction = output_for_amounts(
        corrector.network, corrector.amounts, head, corrector.activations
    )
    return weighted // (OUTLOOK_WEIGHT + END_WEIGHT) + correction


@inline
def corrector_head(node: Record, seen: Layout) -> int:
    stage = int(node["pool"]["board"]["stage"])
    return feature(CORRECTOR_HEADS, int(node["turned"] > 0), stage, int(seen["pile_runs"]))


@inline
def _measure(node: Record, outlook: Record, end: int, seen: Layout, amounts: Integers) -> None:
    """Each amount is shifted and scaled to lie near 0, and to vary by about ONE."""
    prospects, pool, best = node["prospects"], node["pool"], int(outlook["value"])
    unseen = runs_moved = 0
    for card in range(CYCLE):
        unseen += seen["unseen"][card]
    for index in range(COLUMNS):
        runs_moved += pool["heights"][index] - outlook["pool"]["heights"][index]
    height = pool["heights"][step_source(node["step"])] if node["turned"] else 0
    measured = (
        ONE,
        best // 2,
        4 * (end - best),
        4 * (node["value"] - best),
        4 * (prospects["best_unturned"] - best),
        max(2 * (prospects["best_stuck"] - best), -2 * ONE),
        ONE * (outlook["turned"] - 2) // 2,
        ONE * (runs_moved - 2) // 3,
        ONE * (outlook["pool"]["board"]["piled"] - pool["board"]["piled"]) // 3,
        ONE * pool["spaces"],
        ONE * outlook["pool"]["spaces"],
        ONE * (height - 3) // 3,
        ONE * (unseen - 50) // 30,
        *_measure_openings(prospects["free_openings"], seen, unseen),
        *_measure_openings(prospects["all_openings"], seen, unseen),
    )
    for number in range(len(measured)):
        amounts[number] = min(max(measured[number], -6 * ONE), 6 * ONE)


@inline
def _measure_openings(openings: int, seen: Layout, unseen: int) -> tuple[int, int, int]:
    """The chances that the turned card can move on and can take a run, and the turning columns."""
    moving_on = taking = 0
    for card in range(CYCLE):
        moving_on += seen["unseen"][card] * has_bit(openings, card)
        taking += seen["unseen"][card] * has_bit(openings, WOULD_TAKE + card)
    return (
        8 * ONE * moving_on // max(unseen, 1) - 3 * ONE,
        8 * ONE * taking // max(unseen, 1) - 2 * ONE,
        ONE * (bit_count(openings >> TURNING_COLUMNS) - 2) // 2,
    )
