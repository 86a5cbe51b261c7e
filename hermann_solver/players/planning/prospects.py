"""What a search has found beyond a node: its outlook, and how much a turned card could change.

An *opening* is a use for the card that is being turned: it can move on or be piled, or a run can
go on it. Another card that can be turned is an opening too. A set of openings is one word:

    61       52 51         26 25            0
    | columns  | would take  | could move on |
"""

import numpy as np

from dealkit.jit.kernel import Record, inline
from hermann_solver.compiled.board import Layout
from hermann_solver.compiled.column import ALL_CARDS, CYCLE, UNSEEN
from hermann_solver.compiled.moves import wanted_cards
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.states import Pool, base_of, is_stuck

WOULD_TAKE, TURNING_COLUMNS = CYCLE, 2 * CYCLE  # where the parts of a set of openings begin
NO_VALUE = -(1 << 20)

PROSPECTS = np.dtype(
    [
        ("outlook", np.int32),  # the best node
        ("best", np.int32),  # its value
        ("best_unturned", np.int32),  # the best value with no further card turned
        ("best_stuck", np.int32),  # and with no move owed
        ("own_openings", np.int64),
        ("free_openings", np.int64),  # on the ways to the outlook, so they cost nothing
        ("all_openings", np.int64),
    ],
    align=True,
)


@inline
def start_prospects(prospects: Record, node: int, value: int, pool: Pool, seen: Layout) -> None:
    """Those of a node with nothing beyond it."""
    prospects["outlook"], prospects["best"], prospects["best_unturned"] = node, value, value
    prospects["best_stuck"] = value if is_stuck(pool, seen) else NO_VALUE
    openings = _openings(pool, seen)
    prospects["own_openings"] = prospects["free_openings"] = prospects["all_openings"] = openings


@inline
def inherit(parent: Record, child: Record, turns_a_card: bool) -> bool:
    """Add a child's prospects to its parent's, and tell whether that changed anything."""
    before = _summary(parent)
    if child["best"] > parent["best"]:
        parent["outlook"], parent["best"] = child["outlook"], child["best"]
        parent["free_openings"] = parent["own_openings"]
    if child["best"] == parent["best"]:
        parent["free_openings"] |= child["free_openings"]
    if not turns_a_card:
        parent["best_unturned"] = max(parent["best_unturned"], child["best_unturned"])
    parent["best_stuck"] = max(parent["best_stuck"], child["best_stuck"])
    parent["all_openings"] |= child["all_openings"]
    return _summary(parent) != before


@inline
def _summary(prospects: Record) -> tuple[int, int, int]:
    values = prospects["best"] + prospects["best_unturned"] + prospects["best_stuck"]  # each grows
    return values, prospects["free_openings"], prospects["all_openings"]


@inline
def _openings(pool: Pool, seen: Layout) -> int:
    bases = turning = 0
    for index in range(COLUMNS):
        base, has_runs = base_of(pool, index), pool["heights"][index] > 0
        bases |= has_runs << base
        turning |= (base == UNSEEN) << index
    could_move_on = (pool["placeable"] | wanted_cards(pool["board"], seen)) & ALL_CARDS
    want_a_place = (bases | pool["homeless"]) & ~pool["placeable"] & ALL_CARDS
    return int((turning << TURNING_COLUMNS) | ((want_a_place >> 1) << WOULD_TAKE) | could_move_on)
