"""Charts of estimates, as SVG that is narrow enough to read on a phone."""

import io
import os
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any, NamedTuple

from dealkit.system.cache_folder import cache_folders

# Matplotlib reads these as it is imported, and can fail on what a user or Jupyter has set.
os.environ.update(MPLBACKEND="svg", MATPLOTLIBRC=os.devnull)
if _cache := cache_folders().writable:  # it would keep its list of fonts in the home folder
    os.environ.setdefault("MPLCONFIGDIR", str(_cache / "matplotlib"))

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter
from numpy.typing import NDArray

from dealkit.stats.brief import as_text
from dealkit.stats.formatting import format_estimate
from dealkit.stats.intervals import Estimate

_WIDTH, _HEIGHT = 5.0, 3.1  # inches
_LINE = 0.2
_BAR, _GAP = 0.65, 0.4  # lines
_LETTERS, _HEADING = 52, 46  # in a line, and in one of bold type
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#7a3b00"]
_DASHES = ["-", "--", ":", "-."]
_STYLE: dict[Any, Any] = {
    "font.size": 10.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "",  # the same chart is the same text
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e4e8ea",
}


class Axis(NamedTuple):
    """How the figures of a chart are drawn and written."""

    label: str
    scale: int = 1
    digits: int | None = None  # else each figure has those that its interval supports
    unit: str = ""
    reach: Sequence[Estimate] = ()  # those of other charts, which are to have the same scale

    def written(self, figure: Estimate) -> str:
        if self.digits is None:
            return as_text(figure.scaled(self.scale), self.unit)
        return format_estimate(figure, self.scale, self.digits, self.unit)


def per_cent(label: str, digits: int | None = None) -> Axis:
    return Axis(label, 100, digits, "%", [Estimate(None, 0, 1, 0)])


def dots(figures: Mapping[str, Estimate], axis: Axis, bars: bool = True) -> str:
    """One group of rows."""
    return grouped_dots({"": figures}, axis, bars)


def grouped_dots(
    groups: Mapping[str, Mapping[str, Estimate]], axis: Axis, bars: bool = True
) -> str:
    """A row for each figure: its label and its text, above a dot with its interval.

    Without a value, a bar ends at the interval. Among groups, a label keeps its colour.
    """
    rows = [row for figures in groups.values() for row in figures.items()]
    palette = _COLOURS if any(groups) else _COLOURS[:1]
    colours = dict(zip(dict(rows), cycle(palette)))
    longest_figure = max(len(axis.written(figure)) for _, figure in rows)
    room = max(_LETTERS - longest_figure, _LETTERS // 4)
    lines = sum(_lines(heading, _HEADING) + _GAP for heading in groups if heading)
    lines += sum(_lines(label, room) + _BAR + _GAP for label, _ in rows)
    with _drawing(0.6 + _LINE * lines) as ([axes], svg):
        line = 0.0
        for heading, figures in groups.items():
            if heading:
                line += _write(axes, line + _GAP, heading, _HEADING, weight="bold") + _GAP
            for label, figure in figures.items():
                line += _write(axes, line, label, room)
                _write(axes, line - 1, axis.written(figure), _LETTERS, at_right=True)
                _draw_figure(axes, line + _BAR / 2, figure.scaled(axis.scale), colours[label], bars)
                line += _BAR + _GAP
        reach = _values_and_ends(axis.reach, axis.scale).ravel()
        axes.update_datalim([(x, 0) for x in reach[np.isfinite(reach)]])
        axes.autoscale_view()
        axes.set(xlabel=axis.label, ylim=(line, 0), yticks=[])
        axes.spines["left"].set_visible(False)
        axes.locator_params(axis="x", nbins=6)
    return _bare(svg)


def _lines(text: str, letters: int) -> int:
    return len(textwrap.wrap(text, letters))


def _write(
    axes: Axes, line: float, text: str, letters: int, at_right: bool = False, weight: str = "normal"
) -> int:
    """Put text at an edge, from this line down, and return the number of its lines."""
    for number, part in enumerate(textwrap.wrap(text, letters)):
        axes.text(
            int(at_right),
            line + number + 0.75,
            part,
            transform=axes.get_yaxis_transform(),
            horizontalalignment="right" if at_right else "left",
            weight=weight,
            in_layout=False,
        )
    return _lines(text, letters)


def _draw_figure(axes: Axes, line: float, figure: Estimate, colour: str, has_bar: bool) -> None:
    [value], [low], [high] = _values_and_ends([figure], 1)
    if has_bar:
        end = np.nan_to_num(low if np.isnan(value) else value)
        axes.barh(line, end, _BAR, color=colour, alpha=0.3)
        axes.plot([0, 0], [line - _BAR / 2, line + _BAR / 2], color="black", linewidth=0.8)
    axes.plot([low, high], [line, line], "|-", color=colour, linewidth=2, markersize=8, mew=1.5)
    axes.plot(value, line, "o", color=colour, markersize=4)


def curves(
    x: Sequence[float],
    series: Mapping[str, Sequence[Estimate]],
    x_axis: str,
    y_axis: str,
    is_logarithmic: bool = False,
) -> str:
    """Rates in per cent, as lines within bands. A series may end early."""
    labels = [textwrap.fill(label, _LETTERS) for label in series]
    columns = 2 if max(map(len, labels)) < 22 else 1
    lines = sum(label.count("\n") + 1 for label in labels)
    with _drawing(_HEIGHT + _LINE * lines / columns) as ([axes], svg):
        drawn = []
        for number, rates in enumerate(series.values()):
            value, low, high = _values_and_ends(rates, 100)
            turn, place = divmod(number, len(_COLOURS))
            colour = _COLOURS[place]
            dashes = _DASHES[turn % len(_DASHES)]
            axes.fill_between(x[: len(rates)], low, high, color=colour, alpha=0.2, linewidth=0)
            drawn += axes.plot(
                x[: len(rates)], value, dashes, color=colour, marker=".", markersize=4
            )
        if is_logarithmic:
            axes.set_xscale("log")
            axes.xaxis.set(major_formatter=EngFormatter(sep=""), minor_formatter=NullFormatter())
        axes.set(xlabel=x_axis, ylabel=y_axis, ylim=(0, None))
        axes.figure.legend(drawn, labels, loc="outside lower center", ncols=columns, frameon=False)
    return _bare(svg)


def stems(series: Mapping[str, Mapping[int, Estimate]], x_axis: str, y_axis: str) -> str:
    """Distributions over whole numbers, in per cent, above each other on one scale."""
    titles = [textwrap.fill(label, _HEADING) if len(series) > 1 else "" for label in series]
    height = 1.4 + 1.4 * len(series) + _LINE * sum(_lines(title, _HEADING) for title in titles)
    with _drawing(height, len(series)) as (panels, svg):
        for number, (axes, rates) in enumerate(zip(panels, series.values(), strict=True)):
            x = list(rates)
            value, low, high = _values_and_ends(list(rates.values()), 100)
            axes.vlines(x, 0, value, color=_COLOURS[number % len(_COLOURS)], linewidth=2)
            middle, half = (low + high) / 2, (high - low) / 2
            axes.errorbar(x, middle, half, fmt="none", capsize=2, color="black", linewidth=0.8)
            axes.set_title(titles[number], loc="left", size="medium")
            axes.set_ylabel(y_axis)
        panels[-1].set(xlabel=x_axis, ylim=(0, None))
    return _bare(svg)


def _values_and_ends(figures: Sequence[Estimate], scale: float) -> NDArray[np.float64]:
    return np.asarray(np.array([figure[:3] for figure in figures], float).T * scale)


@contextmanager
def _drawing(height: float, panels: int = 1) -> Iterator[tuple[list[Axes], io.StringIO]]:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        figure = Figure((_WIDTH, height), layout="constrained")
        svg = io.StringIO()
        yield list(figure.subplots(panels, sharex=True, sharey=True, squeeze=False).flat), svg
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )


def _bare(svg: io.StringIO) -> str:
    """Without the XML prologue, it can stand in a page as well as in a file."""
    text = svg.getvalue()
    return text[text.index("<svg") :]
