"""Printing for a person: wrapped at words, and with the red cards in red."""

import shutil
import sys

import click

from dealkit.console import Console
from dealkit.prose import wrapped


class WrappingConsole(Console):
    def say(self, text: str) -> None:
        if sys.stdout.isatty():
            width = shutil.get_terminal_size().columns
            text = "\n".join(_wrapped(line, width) for line in text.split("\n"))
        super().say(text)


def show(text: str) -> None:
    WrappingConsole().say(text)


def _wrapped(line: str, width: int) -> str:
    if len(click.unstyle(line)) <= width:
        return line
    return wrapped(line, width)
