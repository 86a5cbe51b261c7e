"""How a batch's printout looks on standard output."""

import os
import sys
from functools import partial

import click

from dealkit.batch.printout import Style

_DRAWING = "█▏±"


def style_of_output() -> Style:
    """Bold and dim are the terminal's own, and so suit a light one and a dark one."""
    if _as_printed(_DRAWING) != _DRAWING:
        return Style(shown=_as_printed)
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return Style()
    return Style(strong=partial(click.style, bold=True), quiet=partial(click.style, dim=True))


def _as_printed(text: str) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "stand-ins").decode(encoding)
