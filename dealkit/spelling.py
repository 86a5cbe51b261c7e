"""An option as this user writes it: `--deals-from` in a command, and `deals_from` in Python."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

_FLAGS = {"rules": "--rule"}  # where the flag is not the keyword

_is_a_command = False  # of the whole process, since any thread may word a message


@contextmanager
def as_a_command() -> Iterator[None]:
    global _is_a_command
    before = _is_a_command
    _is_a_command = True
    try:
        yield
    finally:
        _is_a_command = before


def flag_of(keyword: str) -> str:
    return _FLAGS.get(keyword, f"--{keyword.replace('_', '-')}")


def spelled(keyword: str, value: object = None) -> str:
    """As in `--store runs.db` or `store='runs.db'`. A list repeats the flag."""
    if value is None or (value is True and _is_a_command):
        return flag_of(keyword) if _is_a_command else keyword
    if not _is_a_command:
        return f"{keyword}={os.fspath(value) if isinstance(value, os.PathLike) else value!r}"
    values = value if isinstance(value, list) else [value]
    return " ".join(f"{flag_of(keyword)} {quoted(str(each))}" for each in values)


def quoted(text: str | os.PathLike[str]) -> str:
    """As it must be typed in this system's shell."""
    word = os.fspath(text)
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)
