"""Gradient descent by Adam, on weights that are sums of shared terms.

The row for "a Nine at depth 2" is the sum of a term for any Nine, a term for depth 2, and a term of
its own. So what one feature learns helps its relatives, and a rare one is not left to chance.
Heads share terms in the same way.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Integers, kernel
from dealkit.learning.model import Model, empty_model
from dealkit.nn.features import MOST_AXES, Family
from dealkit.nn.network import layer_names, shape_of

Floats = NDArray[np.float32]

MOMENTUM, SMOOTHING = np.float32(0.9), np.float32(0.995)
FLOOR = np.float32(0.3)  # a gradient that is mostly smaller than this takes smaller steps
TINY = np.float32(1e-12)  # keeps idle sums clear of subnormal numbers, which are slow
# A feature's own term learns more slowly than the shared ones, and fades unless it is needed.
OWN_PACE, DECAY = 0.5, 0.1


class Terms(NamedTuple):
    """The terms of one layer: first each row's own, then the shared ones."""

    values: Floats
    sums: Floats  # of the gradient, for the shared terms
    momenta: Floats
    squares: Floats
    shared: Integers  # for each row, the terms that it shares


class Optimiser:
    """It changes `model` in place, by the `gradient` that the caller has added up."""

    def __init__(self, model: Model, features: Sequence[Family], heads: Family) -> None:
        self.model, self.gradient = model, empty_model(shape_of(model))
        self.terms = {
            name: _new_terms(_rows(model, name), features if name == "first" else [heads])
            for name in layer_names(model)
        }

    def shift(self, family: Family, change: Floats) -> None:
        """Add to the row of every feature of a family, with the next step."""
        terms = self.terms["first"]
        terms.values[terms.shared[family.first, 0] :][: family.a] += change

    def step(self, rate: float) -> None:
        """The gradient is cleared."""
        for name, terms in self.terms.items():
            rows, gradient = _rows(self.model, name), _rows(self.gradient, name)
            _step(terms, rows, gradient, rate, DECAY * rate * (name == "first"))


def _rows(model: Model, name: str) -> Floats:
    rows: Floats = model[name].reshape(len(model[name]), -1)
    return rows


def _new_terms(rows: Floats, families: Sequence[Family]) -> Terms:
    shared, count = [], len(rows)
    for family in families:
        firsts = count + np.cumsum([0, *family.shape[:-1]])
        shared.append(firsts + np.indices(family.shape).reshape(MOST_AXES, -1).T)
        count += sum(family.shape)
    values, sums, momenta, squares = np.zeros((4, count, rows.shape[1]), np.float32)
    terms = Terms(values, sums, momenta, squares, np.concatenate(shared))
    # What the rows have in common goes into the shared terms, where it does not decay.
    own = values[: len(rows)]
    own[:] = rows
    for column in terms.shared.T:
        np.add.at(values, column, own / np.bincount(column)[column, None])
        own -= values[column]
    return terms


@kernel
def _step(terms: Terms, rows: Floats, gradient: Floats, rate: float, decay: float) -> None:
    for row in range(len(rows)):
        for term in terms.shared[row]:
            _add(terms.sums[term], gradient[row])
    for term in range(len(rows), len(terms.values)):
        _descend(terms, term, terms.sums[term], np.float32(rate), np.float32(1))
    for row in range(len(rows)):
        _descend(terms, row, gradient[row], np.float32(OWN_PACE * rate), np.float32(1 - decay))
        total, own = rows[row], terms.values[row]
        for unit in range(len(total)):
            total[unit] = own[unit]
        for term in terms.shared[row]:
            _add(total, terms.values[term])


@kernel
def _add(total: Floats, row: Floats) -> None:
    for unit in range(len(total)):
        total[unit] += row[unit]


@kernel
def _descend(terms: Terms, term: int, gradient: Floats, rate: np.float32, keep: np.float32) -> None:
    """Take a step of Adam, and clear the gradient."""
    values, momenta, squares = terms.values[term], terms.momenta[term], terms.squares[term]
    for unit in range(len(values)):
        slope, gradient[unit] = gradient[unit], 0
        momenta[unit] = slope + MOMENTUM * (momenta[unit] - slope) + TINY
        squares[unit] = slope * slope + SMOOTHING * (squares[unit] - slope * slope) + TINY
        values[unit] = keep * values[unit] - rate * momenta[unit] / (np.sqrt(squares[unit]) + FLOOR)
