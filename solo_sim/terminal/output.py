"""Printing for a person: wrapped at words, and with the red cards in red."""

import os
import re
import shutil
import sys
import textwrap

import click

_RED = re.compile("(?:10|[AKQJ7])?[♥♦]")


def show(text: str) -> None:
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
        text = "\n".join(_wrapped(line, width) for line in text.split("\n"))
    # Black cards keep the terminal's own colour, which shows on any background.
    if not os.environ.get("NO_COLOR"):
        text = _RED.sub(lambda card: click.style(card[0], fg="red"), text)
    click.echo(text)


def _wrapped(line: str, width: int) -> str:
    return line if len(line) <= width else textwrap.fill(line, width, break_on_hyphens=False)
