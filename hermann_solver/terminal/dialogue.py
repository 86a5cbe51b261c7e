"""What a game asks of whoever runs it, since it does no input or output itself.

A dialogue is a generator. It yields a request, and is sent the answer:

    name = yield Ask("File")
"""

from collections.abc import Generator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hermann_solver.plain.position import Position


class Say(NamedTuple):
    """Show a text with the next question. There is no answer."""

    text: str
    may_wrap: bool = True  # a command that is to be copied may not


class Ask(NamedTuple):
    """The answer is a line. With a position, its board is on the screen meanwhile."""

    question: str
    position: Position | None = None


class Exists(NamedTuple):
    """The answer is whether a file or folder has this name."""

    path: Path


class Write(NamedTuple):
    """Write a file. If that fails, the InputError is thrown into the dialogue."""

    path: Path
    text: str


Request = Say | Ask | Exists | Write
Result = TypeVar("Result")
Dialogue = Generator[Request, Any, Result]
