"""What a batch shows at a glance: its answer, and the few tables that its users came for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dealkit.prose import WIDTH

_INDENT, _GAP = "  ", "   "
_WIDEST_BAR, _NARROWEST_BAR = 24, 8
_NARROWEST_LABEL = 12
_EIGHTHS = " ▏▎▍▌▋▊▉█"


class Bar(NamedTuple):
    """A cell that draws its value from zero. The bars of a column share one scale."""

    value: float


class Grid(NamedTuple):
    """The first column is to the left, and the others are to the right."""

    header: Sequence[str] | None
    rows: Sequence[Sequence[str | Bar]]


class Glance(NamedTuple):
    answer: Sequence[str]  # sentences
    body: Sequence[Grid | str] = ()


def laid_out(grid: Grid, shown: Callable[[str], str]) -> str:
    """`shown` gives a text in the characters that the reader's console has."""
    rows = [grid.header, *grid.rows] if grid.header else grid.rows
    columns = list(zip(*rows, strict=True))
    texts = [[shown(cell) if isinstance(cell, str) else "" for cell in cells] for cells in columns]
    widths = [max(map(len, cells)) for cells in texts]
    has_bars = [isinstance(cells[-1], Bar) for cells in columns]

    # Bars take the room that is left, and long labels give way to them.
    room = WIDTH - len(_INDENT) - sum(widths) - len(_GAP) * (len(columns) - 1)
    lacking = max((_NARROWEST_BAR if any(has_bars) else 0) - room, 0)
    given_up = min(lacking, max(widths[0] - _NARROWEST_LABEL, 0))
    bar_width = max(min(room + given_up, _WIDEST_BAR), 0)

    label_width = widths[0] - given_up
    drawn = [[_shortened(label, label_width).ljust(label_width) for label in texts[0]]]
    for at in range(1, len(columns)):
        if has_bars[at]:
            drawn.append(list(map(shown, _bars(columns[at], bar_width))))
        else:
            drawn.append([cell.rjust(widths[at]) for cell in texts[at]])
    lines = (_INDENT + _GAP.join(cells) for cells in zip(*drawn, strict=True))
    return "\n".join(line.rstrip() for line in lines)


def _shortened(label: str, width: int) -> str:
    """A long name is mostly a path, whose end tells it from the others."""
    return label if len(label) <= width else "..." + label[len("...") - width :]


def _bars(cells: Sequence[str | Bar], width: int) -> list[str]:
    values = [cell.value if isinstance(cell, Bar) else 0 for cell in cells]
    lowest, highest = min(*values, 0), max(*values, 0)
    if lowest == highest:
        return ["" for _ in values]
    # The zero must lie between two characters, which can cost one.
    scale = (width - 1 if lowest else width) / (highest - lowest)
    zero = round(-lowest * scale)
    bars = []
    for value in values:
        if value < 0:
            bar = (_EIGHTHS[-1] * round(-value * scale)).rjust(zero)
        else:
            whole, eighths = divmod(round(value * scale * 8), 8)
            bar = " " * zero + (_EIGHTHS[-1] * whole + _EIGHTHS[eighths]).rstrip()
        bars.append(bar.ljust(width))
    return bars
