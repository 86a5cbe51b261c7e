import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dealkit.jit.vectors import lanes_above, load

LANES = 32


@numba.njit
def above_three(record):
    return lanes_above(load(record["items"], record["items"]), 3)


@given(st.lists(st.integers(-128, 127), min_size=LANES, max_size=LANES))
def test_each_lane_above_the_limit_has_its_bit(items):
    record = np.array([(items,)], [("items", np.int8, LANES)])[0]
    assert above_three(record) == sum(1 << lane for lane, item in enumerate(items) if item > 3)
