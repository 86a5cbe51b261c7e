"""Taking luck out of wins. The luck averages zero, so any weight for it keeps an estimate true.

Each function takes the `cross_products` of an entry's wins and luck, or of those of two entries.
"""

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.arrays import Integers
from dealkit.stats.intervals import NO_CONTROL, Control

FEWEST_OF_EACH = 6  # wins and losses, to tell how much the luck explains

_ONES = 0  # the first column


def of_entries(products: Integers, *entries: int) -> Integers:
    """The products of just these entries, from those of more."""
    columns = [_ONES]
    for entry in entries:
        columns += [2 * entry + 1, 2 * entry + 2]
    return products[np.ix_(columns, columns)]


def control_of_wins(products: Integers) -> Control:
    weight = _weight(products)
    if not weight:
        return NO_CONTROL
    games, wins, luck = map(int, products[_ONES])
    excess = min(max(weight * luck, wins - games), wins)  # no rate lies outside 0 to 1
    return _control(products, excess, wins=[1, 0], luck=[0, weight])


def control_of_difference(products: Integers) -> Control:
    """With each entry's own weight, so that the difference is that of their adjusted rates."""
    own, rivals = of_entries(products, 0), of_entries(products, 1)
    excess = control_of_wins(own).excess - control_of_wins(rivals).excess
    luck = [0, _weight(own), 0, -_weight(rivals)]
    return _control(products, excess, wins=[1, 0, -1, 0], luck=luck)


def _weight(products: Integers) -> float:
    """The slope of wins against luck: near 1 for a player who makes the most of its luck."""
    games, wins, _ = products[_ONES]
    if min(wins, games - wins) < FEWEST_OF_EACH:
        return 0
    (_, with_wins), (_, of_luck) = _deviations(products)
    return float(with_wins / of_luck) if with_wins > 0 else 0


def _control(products: Integers, excess: float, wins: list[float], luck: list[float]) -> Control:
    """`wins` and `luck` are each a weight for every column."""
    if not any(luck):
        return NO_CONTROL
    deviations = _deviations(products)
    residuals = np.subtract(wins, luck)
    before = wins @ deviations @ wins
    games = products[_ONES, _ONES]
    # A weight that is fitted to these very games explains them too well.
    after = residuals @ deviations @ residuals * games / (games - 1 - 2 * np.count_nonzero(luck))
    if after >= before:
        return NO_CONTROL
    # Upsets are rare, and few games may have none. So count one more that luck does not explain.
    return Control(excess, float((after + 1) / (before + 1)))


def _deviations(products: Integers) -> NDArray[np.float64]:
    """The sums of products of the columns' deviations from their means."""
    games, totals = products[_ONES, _ONES], products[_ONES, 1:]
    return np.array((games * products[1:, 1:] - np.outer(totals, totals)) / games, float)
