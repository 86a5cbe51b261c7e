"""Fitting the board and the text under it into the window."""

import os
import re
import textwrap
from collections.abc import Iterable, Sequence

import click

from hermann_solver.plain.position import Position
from hermann_solver.terminal.board import draw
from hermann_solver.terminal.dialogue import Say


def screenful(said: Sequence[Say], position: Position | None, width: int, height: int) -> list[str]:
    """The lines before a prompt. Earlier texts that leave the board no room go above it."""
    texts = [wrapped(text, width) if may_wrap else [text] for text, may_wrap in said]
    if position is None:
        return _joined(texts)
    above, least = [], len(draw(position, 0))

    def room() -> int:
        rows = sum(max(len(line) - 1, 0) // width + 1 for line in _joined(texts))
        return height - rows - 2  # a gap, and the prompt

    while len(texts) > 1 and room() < least:
        above += texts.pop(0)
    return [*above, "", *draw(position, room()), "", *_joined(texts)]


def wrapped(text: str, width: int) -> list[str]:
    """Broken at words. A line's indent holds for all its parts."""
    lines = []
    for line in text.split("\n"):
        indent = line[: len(line) - len(line.lstrip())]
        parts = textwrap.wrap(
            line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )
        lines += parts or [""]
    return lines


def coloured(line: str) -> str:
    """Black cards keep the terminal's own colour, which shows on any background."""
    if os.environ.get("NO_COLOR"):
        return line
    return re.sub(r"(10|\w)[♥♦]", lambda card: click.style(card[0], fg="red"), line)


def _joined(texts: Iterable[list[str]]) -> list[str]:
    return [line for text in texts for line in text]
