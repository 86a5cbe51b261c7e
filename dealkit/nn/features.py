"""Numbering a network's features.

A *family* has a feature for each combination of up to four values, such as a run's rank and depth.
"""

from math import prod
from typing import NamedTuple

from dealkit.jit.kernel import inline

MOST_AXES = 4


class Family(NamedTuple):
    """Its first feature, and the number of values on each axis."""

    first: int
    a: int = 1
    b: int = 1
    c: int = 1
    d: int = 1

    @property
    def shape(self) -> tuple[int, ...]:
        return self[1:]


class Families(list[Family]):
    @property
    def features(self) -> int:
        return sum(prod(family.shape) for family in self)

    def add(self, *shape: int) -> Family:
        self.append(Family(self.features, *shape))
        return self[-1]


@inline
def feature(family: Family, a: int, b: int = 0, c: int = 0, d: int = 0) -> int:
    """The feature for these values. One that is too large for its axis counts as the last."""
    number = min(a, family.a - 1) * family.b + min(b, family.b - 1)
    number = (number * family.c + min(c, family.c - 1)) * family.d + min(d, family.d - 1)
    return family.first + number
