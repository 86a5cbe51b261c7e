"""Figures and tables as text. Intervals are rounded outward."""

from collections.abc import Iterable, Sequence
from math import ceil, floor

from dealkit.stats.intervals import Estimate

NO_FIGURE = "-"


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns: the first to the left, the others to the right."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]).rstrip()
        for line in lines
    )


def format_interval(estimate: Estimate, scale: int = 1, digits: int = 2, unit: str = "") -> str:
    if estimate.low is None or estimate.high is None:
        return NO_FIGURE
    steps = 10**digits
    low = floor(estimate.low * scale * steps) / steps
    high = ceil(estimate.high * scale * steps) / steps
    return f"{low:,.{digits}f}{unit} to {high:,.{digits}f}{unit}"


def format_estimate(estimate: Estimate, scale: int = 1, digits: int = 2, unit: str = "") -> str:
    if estimate.value is None:
        return format_interval(estimate, scale, digits, unit)
    interval = format_interval(estimate, scale, digits)
    return f"{estimate.value * scale:z,.{digits}f}{unit} ({interval})"


def format_percent(estimate: Estimate) -> str:
    return format_estimate(estimate, scale=100)
