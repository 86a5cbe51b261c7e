"""Counting through all the ways to make a series of choices, like the digits of an odometer.

A *pass* makes the choices in order. A digit is the set of options still to be tried, of which the
lowest is the present one. What one choice offers may depend on those before it.
"""

from typing import NewType

import numpy as np

from dealkit.jit.bits import lowest_bit, without_lowest_bit
from dealkit.jit.kernel import Record, inline
from hermann_solver.plain.position import COLUMNS

Odometer = NewType("Odometer", Record)

ODOMETER = np.dtype(
    [
        ("count", np.int32),  # of the digits that this pass has used
        ("kept", np.int32),  # the first digits stay as they are, and the others start afresh
        ("digits", np.int32, 4 * COLUMNS + 1),
    ],
    align=True,
)


@inline
def begin_passes(odometer: Odometer) -> None:
    odometer["count"] = odometer["kept"] = 0


@inline
def next_pass(odometer: Odometer, fixed: int) -> bool:
    """Turn to another way, and tell whether there is one. The first `fixed` choices stay."""
    digits = odometer["digits"]
    for last in range(odometer["count"] - 1, fixed - 1, -1):
        digits[last] = without_lowest_bit(digits[last])
        if digits[last]:
            odometer["count"], odometer["kept"] = 0, last + 1
            return True
    return False


@inline
def choose(odometer: Odometer, options: int) -> int:
    """The place of one of the set bits."""
    at = odometer["count"]
    odometer["count"] += 1
    if at >= odometer["kept"]:
        odometer["digits"][at] = options
    return lowest_bit(odometer["digits"][at])
