"""Log-odds as chances, in integers."""

from decimal import Decimal

import numpy as np

from dealkit.jit.kernel import inline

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
