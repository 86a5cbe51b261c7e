"""The ways in which a command ends early."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Input that cannot be used. The message is one line that names the cause."""

    exit_status = 2


class IllegalMoveError(InputError):
    """A move that can be read, but that the rules forbid."""

    exit_status = 1


class InterruptedRunError(Exception):
    """A run has printed its result so far. The message says so, and how to go on."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Prefix any input error with the place where it arose, such as a file or a line."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise
