"""Printing for a person: wrapped at words, and with the red cards in red."""

import shutil
import sys
import textwrap

import click

from dealkit.cli.colours import coloured


def show(text: str) -> None:
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
        text = "\n".join(_wrapped(line, width) for line in text.split("\n"))
    click.echo(coloured(text))


def _wrapped(line: str, width: int) -> str:
    return line if len(line) <= width else textwrap.fill(line, width, break_on_hyphens=False)
