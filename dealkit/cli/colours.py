"""Red cards in red. Black ones keep the terminal's own colour, which shows on any background."""

import os
import re

import click

_RED = re.compile("(?:10|[2-9AKQJT])?[♥♦]")
_TO_RED = click.style("", fg="red", reset=False)
_FROM_RED = click.style("", fg="reset", reset=False)  # a bold line stays bold


def coloured(text: str) -> str:
    if os.environ.get("NO_COLOR"):
        return text
    return _RED.sub(lambda card: f"{_TO_RED}{card[0]}{_FROM_RED}", text)
