"""What a game asks of whoever runs it, since it does no input or output itself.

A dialogue is a generator. It yields a request, and is sent the answer:

    name = yield Ask("File")
"""

from collections.abc import Generator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar


class Say(NamedTuple):
    """Show a text. There is no answer."""

    text: str


class Ask(NamedTuple):
    """The answer is a line that is not empty."""

    question: str


class Confirm(NamedTuple):
    """The answer is True or False."""

    question: str
    default: bool = False


class Exists(NamedTuple):
    """The answer is whether a file or folder has this name."""

    path: Path


class Write(NamedTuple):
    """Write a file. If that fails, the InputError is thrown into the dialogue."""

    path: Path
    text: str


Request = Say | Ask | Confirm | Exists | Write
Result = TypeVar("Result")
Dialogue = Generator[Request, Any, Result]
