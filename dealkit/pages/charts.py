"""Charts of estimates, as SVG that is narrow enough to read on a phone."""

import io
import os
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

# Matplotlib reads these as it is imported, and can fail on what a user or Jupyter has set.
os.environ.update(MPLBACKEND="svg", MATPLOTLIBRC=os.devnull)

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter
from numpy.typing import NDArray

from dealkit.stats.intervals import Estimate

_WIDTH, _HEIGHT = 5.0, 3.1  # inches
_LINE = 0.2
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


def dots(figures: Mapping[str, Estimate], axis: str, scale: float = 1, bars: bool = False) -> str:
    """A row for each figure, with its interval. Without a value, a bar ends at the interval."""
    labels = [textwrap.fill(label, 24) for label in figures]
    row = _LINE * (0.7 + max(label.count("\n") + 1 for label in labels))
    value, low, high = _columns(list(figures.values()), scale)
    with _drawing(0.9 + row * len(labels)) as (axes, svg):
        places = np.arange(len(labels))
        if bars:
            axes.barh(
                places, np.where(np.isnan(value), low, value), 0.6, color=_COLOURS[0], alpha=0.3
            )
            axes.axvline(0, color="black", linewidth=0.8)
        axes.errorbar(
            (low + high) / 2,
            places,
            xerr=(high - low) / 2,
            fmt="none",
            capsize=5,
            color=_COLOURS[0],
            linewidth=2,
        )
        axes.plot(value, places, "o", color=_COLOURS[0], markersize=4)
        axes.set_yticks(places, labels)
        axes.set(xlabel=axis, ylim=(len(labels) - 0.4, -0.6))
        axes.locator_params(axis="x", nbins=5)
        axes.grid(False, axis="y")
    return _bare(svg)


def curves(
    x: Sequence[float],
    series: Mapping[str, Sequence[Estimate]],
    x_axis: str,
    y_axis: str,
    is_logarithmic: bool = False,
) -> str:
    """Rates in per cent, as lines within bands. A series may end early."""
    labels = [textwrap.fill(label, 52) for label in series]
    columns = 2 if max(map(len, labels)) < 22 else 1
    lines = sum(label.count("\n") + 1 for label in labels)
    with _drawing(_HEIGHT + _LINE * lines / columns) as (axes, svg):
        drawn = []
        for number, rates in enumerate(series.values()):
            value, low, high = _columns(rates, 100)
            turn, place = divmod(number, len(_COLOURS))
            colour, dashes = _COLOURS[place], _DASHES[turn % len(_DASHES)]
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


def stems(rates: Mapping[int, Estimate], x_axis: str, y_axis: str) -> str:
    """A distribution over whole numbers, in per cent."""
    x, (value, low, high) = list(rates), _columns(list(rates.values()), 100)
    with _drawing(_HEIGHT) as (axes, svg):
        axes.vlines(x, 0, value, color=_COLOURS[0], linewidth=2)
        axes.errorbar(
            x,
            (low + high) / 2,
            (high - low) / 2,
            fmt="none",
            capsize=2,
            color="black",
            linewidth=0.8,
        )
        axes.set(xlabel=x_axis, ylabel=y_axis, ylim=(0, None))
    return _bare(svg)


def _columns(figures: Sequence[Estimate], scale: float) -> NDArray[np.float64]:
    return np.asarray(np.array([figure[:3] for figure in figures], float).T * scale)


@contextmanager
def _drawing(height: float) -> Iterator[tuple[Axes, io.StringIO]]:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        figure, svg = Figure((_WIDTH, height), layout="constrained"), io.StringIO()
        yield figure.subplots(), svg
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )


def _bare(svg: io.StringIO) -> str:
    """Without the XML prologue, it can stand in a page as well as in a file."""
    text = svg.getvalue()
    return text[text.index("<svg") :]
