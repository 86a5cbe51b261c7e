"""Red cards in red. Black ones keep the terminal's own colour, which shows on any background."""

import os
import re

import click

_RED = re.compile("(?:10|[2-9AKQJT])?[♥♦]")


def coloured(text: str) -> str:
    if os.environ.get("NO_COLOR"):
        return text
    return _RED.sub(lambda card: click.style(card[0], fg="red"), text)
