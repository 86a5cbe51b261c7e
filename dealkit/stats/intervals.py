"""Estimates with 95% intervals, from integer tallies."""

from collections.abc import Mapping
from math import inf, sqrt
from statistics import NormalDist
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """A figure from `n` observations. What too few of them cannot tell is None."""

    value: float | None
    low: float | None
    high: float | None
    n: int

    @property
    def half_width(self) -> float:
        """Infinite if there is no interval."""
        if self.low is None or self.high is None:
            return inf
        return (self.high - self.low) / 2

    @property
    def middle(self) -> float:
        """The value, or else the middle of the interval, or else 0. It serves to rank figures."""
        if self.value is not None:
            return self.value
        return ((self.low or 0) + (self.high or 0)) / 2

    def as_json(self) -> object:
        return {"value": self.value, "low": self.low, "high": self.high}

    def scaled(self, factor: float) -> "Estimate":
        value, low, high = (None if part is None else part * factor for part in self[:3])
        if factor < 0:
            low, high = high, low
        return Estimate(value, low, high, self.n)

    def within(self, lowest: float, highest: float = inf) -> "Estimate":
        """Without the part of the interval where no observation, and so no mean, can lie."""
        if self.low is None or self.high is None:
            return self
        return self._replace(low=max(self.low, float(lowest)), high=min(self.high, float(highest)))


class _Exact(Estimate):
    def as_json(self) -> object:
        return self.value


def exact(value: float, n: int) -> Estimate:
    """A figure that needs no interval, such as a count."""
    return _Exact(value, None, None, n)


def withheld(figure: Estimate) -> Estimate:
    """In place of a figure of the game, when the deals were picked."""
    return Estimate(None, None, None, figure.n)


def as_json(figures: Mapping[str, Estimate]) -> dict[str, object]:
    return {name: figure.as_json() for name, figure in figures.items()}


class Control(NamedTuple):
    """What a control variate does to a count. Without one, the count stays as it is."""

    excess: float = 0  # the part of the count that it puts down to chance
    unexplained: float = 1  # the share of the variance that is left


NO_CONTROL = Control()


def rate(hits: int, n: int, control: Control = NO_CONTROL) -> Estimate:
    """A proportion with its Wilson interval."""
    if n == 0:
        return Estimate(None, None, None, 0)
    deserved = min(max(hits - control.excess, 0), n)
    squared_deviations = control.unexplained * hits * (n - hits) / n
    pull = control.unexplained * Z**2  # towards a half, as by so many more cases
    centre = (deserved + pull / 2) / (n + pull)
    margin = Z * sqrt(squared_deviations + Z**2 / 4) / (n + Z**2)
    low = centre - margin if deserved else 0
    high = centre + margin if deserved < n else 1
    return Estimate(deserved / n, low, high, n).within(0, 1)


def bracketed_rate(hits: int, undecided: int, n: int, control: Control = NO_CONTROL) -> Estimate:
    """The Wilson interval from all undecided cases being misses to all of them being hits."""
    least = rate(hits, n, control)
    most = rate(hits + undecided, n, control)
    return Estimate(None if undecided else least.value, least.low, most.high, n)


def mean(total: int, total_of_squares: int, n: int) -> Estimate:
    """A mean with Student's interval."""
    if n < 2:
        return Estimate(total if n else None, None, None, n)
    from scipy.special import stdtrit  # slow to import, and `--help` loads this module

    variance = (n * total_of_squares - total**2) / (n * (n - 1))
    margin = float(stdtrit(n - 1, 0.975)) * sqrt(variance / n)
    return Estimate(total / n, total / n - margin, total / n + margin, n)
