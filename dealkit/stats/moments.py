"""The sums behind a mean, as Python's integers, which cannot overflow."""

from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers


class Moments(NamedTuple):
    """The arguments of `intervals.mean`. They add up over chunks."""

    total: int
    total_of_squares: int
    n: int


def moments(values: Integers) -> Moments:
    return counted_moments(*np.unique(values, return_counts=True))


def counted_moments(values: Integers, counts: Integers) -> Moments:
    exact = values.astype(object)
    return Moments(int(exact @ counts), int(exact**2 @ counts), int(counts.sum()))


def cross_products(*columns: Integers) -> Integers:
    """The sum of products for every two columns, which come after a column of ones.

    So the first row has the number of cases, and then each column's total.
    """
    table = np.array([np.ones(len(columns[0]), np.int64), *columns], np.int64)
    return (table @ table.T).astype(object)
