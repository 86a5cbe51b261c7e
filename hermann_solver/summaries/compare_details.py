"""The summary of `compare` in full."""

from typing import NamedTuple

from dealkit.batch.summary import Figures
from dealkit.prose import counted, wrapped
from dealkit.stats.formatting import format_estimate, format_table
from dealkit.stats.verdicts import verdict
from hermann_solver.summaries.compare import Comparison
from hermann_solver.summaries.measures import effort_verdicts


class _Shown(NamedTuple):
    heading: str
    scale: int = 1
    digits: int | None = None  # of an estimate; None for a count or a p-value


# Each table has those of these figures that the summary has.
_OF_AN_ENTRY = {
    "won": _Shown("Won"),
    "lost": _Shown("Lost"),
    "win_rate": _Shown("% won", scale=100, digits=1),
    "adjusted_win_rate": _Shown("% won less luck", scale=100, digits=1),
    "settled": _Shown("% settled", scale=100, digits=1),
    "positions": _Shown("Positions a deal", digits=0),
    "piled": _Shown("Cards piled", digits=1),
    "seconds": _Shown("ms a deal", scale=1000, digits=1),
    "length": _Shown("Moves a win", digits=0),
}
_OF_A_PAIR = {
    "only_a": _Shown("Only A"),
    "only_b": _Shown("Only B"),
    "both": _Shown("Both"),
    "win_difference": _Shown("% won, A - B", scale=100, digits=1),
    "p": _Shown("p"),
    "adjusted_difference": _Shown("Less luck", scale=100, digits=1),
    "adjusted_p": _Shown("p less luck"),
    "length_difference": _Shown("Moves, A - B", digits=1),
}
_OF_EFFORT = {
    "positions_ratio": _Shown("Positions, A / B", digits=2),
    "seconds_ratio": _Shown("Time, A / B", digits=2),
}
_EFFORT_NOTE = (
    "These are geometric means on the deals that both settled. A deal's times count only if one\n"
    "comparison has taken both, since a store may have those of other runs and machines."
)
_PAIR_NOTE = (
    "p is from an exact McNemar test on the deals that only one of the two won, with Holm's\n"
    "correction for the number of pairs. Lengths are compared on the deals that both won."
)


def paragraphs(summary: Comparison) -> list[str]:
    found = [
        f"Hermann, {counted(summary.deals, 'deal')}. Brackets hold 95% intervals.",
        _table("Entry", _OF_AN_ENTRY, summary.entries),
    ]
    if summary.pairs:
        pairs = [(f"{a} against {b}", figures) for a, b, figures in summary.pairs]
        found += [_table("A against B", _OF_A_PAIR, pairs), _PAIR_NOTE]
        if "positions_ratio" in pairs[0][1]:
            found += [_table("A against B", _OF_EFFORT, pairs), _EFFORT_NOTE]
    if summary.tests:
        found.append("\n".join(wrapped(verdict([test])) for test in summary.tests))
    if on_effort := effort_verdicts(*summary.effort_tests):
        found.append("\n".join(map(wrapped, on_effort)))
    return found


def _table(heading: str, columns: dict[str, _Shown], rows: list[tuple[str, Figures]]) -> str:
    names = [name for name in columns if name in rows[0][1]]
    cells = (
        [label, *(_cell(figures, name, columns[name]) for name in names)] for label, figures in rows
    )
    return format_table([heading, *(columns[name].heading for name in names)], cells)


def _cell(figures: Figures, name: str, shown: _Shown) -> str:
    figure = figures[name]
    if shown.digits is not None:
        return format_estimate(figure, shown.scale, shown.digits)
    return str(figure.value) if isinstance(figure.value, int) else f"{figure.value:.2g}"
