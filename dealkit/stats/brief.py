"""Figures for a quick reader: none has more digits than its interval supports."""

from collections.abc import Sequence
from math import ceil, floor, inf, log10

from dealkit.stats.formatting import NO_FIGURE
from dealkit.stats.intervals import Estimate

_ROUNDS_UP_TO_ONE = 0.9  # a half-width above this is written as 1
_DIGITS_OF_A_CERTAINTY = 2  # at most
_MOST_LOPSIDED = 1.5  # for a margin: one side of the interval, against the other


def supported_digits(figure: Estimate) -> int:
    """The decimals that give the half-width one significant digit, or two from 10 up."""
    if figure.low is None or figure.high is None or not figure.half_width:
        return 0 if figure.middle == round(figure.middle) else _DIGITS_OF_A_CERTAINTY
    digits = -floor(log10(figure.half_width / _ROUNDS_UP_TO_ONE))
    if digits < 0:
        return digits + 1
    # An end that is rounded onto 0 or 100% would seem to allow what the interval rules out.
    gaps = (figure.low, -figure.high, 100 - figure.high)
    return digits + 1 if any(0 < gap < 10**-digits for gap in gaps) else digits


def in_words(figure: Estimate, unit: str = "", least_digits: int | None = None) -> tuple[str, str]:
    """As `98.8%` and ` (97.9 to 99.4)`. A figure without a value is its interval alone.

    The unit is `%`, or a word with a space before it, as in ` cents`.
    """
    digits = supported_digits(figure)
    if least_digits is not None:
        digits = max(digits, least_digits)
    value = _written(figure.middle, digits)
    value += unit.removesuffix("s") if value in ("1", "-1") else unit
    if figure.low is None or figure.high is None or not figure.half_width:
        return value, ""
    low = _written(floor(figure.low * 10**digits) / 10**digits, digits)
    high = _written(ceil(figure.high * 10**digits) / 10**digits, digits)
    if figure.value is None:
        return f"{low}{unit if unit == '%' else ''} to {high}{unit}", ""
    return value, f" ({low} to {high})"


def as_text(figure: Estimate, unit: str = "") -> str:
    """The digits depend on the figure alone, and so are the same wherever it stands."""
    return "".join(in_words(figure, unit)) if figure.n else NO_FIGURE


def as_percent(share: Estimate) -> str:
    return as_text(share.scaled(100), "%")


def factor_in_words(factor: Estimate) -> tuple[str, str]:
    """Of one above 1, with enough digits that its lower end does not seem to be 1, or 0."""
    low = factor.low or 0
    if low >= 10:
        return in_words(factor, least_digits=0)
    return in_words(factor, least_digits=1 if low >= 1.1 else 2)


def as_column(figures: Sequence[Estimate], sign: str = "") -> list[str]:
    """With margins, unless one would reach where the interval does not, as beyond 100%."""
    if not any(map(_is_lopsided, figures)):
        return with_margins(figures, sign)
    parts = [in_words(figure) if figure.n else (NO_FIGURE, "") for figure in figures]
    width = max(len(interval) for _, interval in parts)
    return [value + interval.ljust(width) for value, interval in parts]


def with_margins(figures: Sequence[Estimate], sign: str = "") -> list[str]:
    """A column of `59.6 ± 0.1`, all to the same digits. Each margin covers its whole interval."""
    uncertain = [figure for figure in figures if 0 < figure.half_width < inf]
    digits = min(map(supported_digits, uncertain), default=None)
    if digits is None:
        digits = max(map(supported_digits, figures))
    margins = []
    for figure in figures:
        if figure in uncertain:
            reach = max((figure.high or 0) - figure.middle, figure.middle - (figure.low or 0))
            margins.append(_written(ceil(reach * 10**digits) / 10**digits, digits))
        else:
            margins.append("")
    width = max(map(len, margins))
    cells = []
    for figure, margin in zip(figures, margins, strict=True):
        value = _written(figure.middle, digits, sign) if figure.n else NO_FIGURE
        if margin:
            cells.append(f"{value} ± {margin:>{width}}")
        else:
            cells.append(value + " " * (width + len(" ± ")) if width else value)
    return cells


def _is_lopsided(figure: Estimate) -> bool:
    if figure.low is None or figure.high is None:
        return False
    if figure.value is None:
        return True
    near, far = sorted([figure.value - figure.low, figure.high - figure.value])
    return far > _MOST_LOPSIDED * near


def _written(number: float, digits: int, sign: str = "") -> str:
    rounded = round(number, digits)
    return f"{rounded:{sign if rounded else ''}z,.{max(digits, 0)}f}"
