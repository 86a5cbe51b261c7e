"""The keyboard and the screen, as a game at the terminal uses them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from dealkit.cli.colours import coloured


class EndOfInput(Exception):  # noqa: N818, as it is no error
    """No further line will come, as after Ctrl-D."""


class Console:
    """A game asks and says only through this, so a test can give it another."""

    def say(self, text: str) -> None:
        click.echo(coloured(text))

    def ask(self, question: str, default: str | None = "", shows_default: bool = False) -> str:
        """The line that is typed. Enter alone gives the default or, with None, asks again.

        Raises EndOfInput, or click.Abort at Ctrl-C.
        """
        with _noticing_the_end():
            line: str = click.prompt(question, default, show_default=shows_default)
        return line

    def confirm(self, question: str) -> bool:
        """Ask until the answer is yes or no. Enter alone is no."""
        with _noticing_the_end():
            return click.confirm(question)


@contextmanager
def _noticing_the_end() -> Iterator[None]:
    try:
        yield
    except click.Abort as abort:
        if isinstance(abort.__context__, EOFError):
            raise EndOfInput from None
        raise


def typed_path(name: str) -> Path:
    """A file's name as it was typed at a prompt. A file manager pastes it in quotes."""
    name = name.strip()
    if len(name) > 2 and name[0] == name[-1] and name[0] in "\"'":
        name = name[1:-1]
    return Path(os.path.expanduser(name))  # noqa: PTH111, as Path's raises on ~nobody
