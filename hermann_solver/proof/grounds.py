"""The *grounds* of a refutation: what it looked at, and what it found lacking."""

from typing import NewType

import numpy as np

from dealkit.jit.kernel import Record, inline
from dealkit.jit.vectors import least, load, store
from hermann_solver.compiled.column import CardSet, is_ace
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.states import COLUMN_LANES, Pool

Grounds = NewType("Grounds", Record)

RESERVE = COLUMNS  # the Aces in reserve count as one more column, of one run
GROUNDS = np.dtype(
    [
        # The runs of each column that were never looked at; -1 if it was seen to be empty.
        ("unseen", np.int8, COLUMN_LANES),
        ("lacking", np.int64),  # the cards that at some point lacked a place
    ],
    align=True,
)


@inline
def start_grounds(grounds: Grounds, pool: Pool, lacking: CardSet) -> None:
    """The grounds of a state by itself, before any step."""
    for index in range(COLUMN_LANES):
        grounds["unseen"][index] = pool["heights"][index] - 1
    grounds["unseen"][RESERVE] = not is_ace(pool["board"]["needed"])
    grounds["lacking"] = lacking


@inline
def add_grounds(grounds: Grounds, more: Grounds) -> None:
    unseen = grounds["unseen"]
    store(unseen, least(load(unseen, unseen), load(more["unseen"], unseen)))
    grounds["lacking"] |= more["lacking"]
