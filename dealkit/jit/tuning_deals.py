"""Drawing a tuning deal inside a kernel."""

import numpy as np

from dealkit.deals import FIRST_TUNING_DEAL, LAST_DEAL
from dealkit.jit.kernel import inline
from dealkit.jit.splitmix import GOLDEN, mix


@inline
def next_random_state(random_state: int) -> int:
    """Each has 53 bits, as one that is drawn from a generator in Python does."""
    return int(np.int64(mix(np.uint64(random_state) + GOLDEN) >> np.uint64(11)))


@inline
def tuning_deal(random_state: int) -> int:
    drawn = int(np.int64(mix(~np.uint64(random_state)) >> np.uint64(1)))
    return FIRST_TUNING_DEAL + drawn % (LAST_DEAL - FIRST_TUNING_DEAL)
