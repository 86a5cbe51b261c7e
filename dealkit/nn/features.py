"""Numbering a network's sparse features.

A *feature group* has one feature for each combination of up to four small numbers, such as a
run's rank and its depth. Each of those numbers is an *axis* of the group.
"""

from math import prod
from typing import NamedTuple

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import inline

NO_FEATURE = -1  # pads a list of features in training


class FeatureGroup(NamedTuple):
    """The number of its first feature, and the size of each axis."""

    first: int
    a: int = 1
    b: int = 1
    c: int = 1
    d: int = 1

    @property
    def shape(self) -> tuple[int, ...]:
        return self[1:]

    @property
    def size(self) -> int:
        return prod(self.shape)


class FeatureGroups(list[FeatureGroup]):
    @property
    def features(self) -> int:
        return sum(group.size for group in self)

    def add(self, *shape: int) -> FeatureGroup:
        self.append(FeatureGroup(self.features, *shape))
        return self[-1]


@inline
def feature(group: FeatureGroup, a: int, b: int = 0, c: int = 0, d: int = 0) -> int:
    """The number of the feature for these values. One too large for its axis counts as the last."""
    number = min(a, group.a - 1) * group.b + min(b, group.b - 1)
    number = (number * group.c + min(c, group.c - 1)) * group.d + min(d, group.d - 1)
    return group.first + number


@inline
def keep_features(features: Integers, example: Integers) -> None:
    """Copy as many as there is room for, and pad the rest."""
    for place in range(len(example)):
        example[place] = features[place] if place < len(features) else NO_FEATURE
