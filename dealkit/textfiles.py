"""Reading the files that users write."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import TextIO

from dealkit.errors import InputError, located

MEGABYTE = 1_000_000


@contextmanager
def reading(path: Path) -> Iterator[TextIO]:
    """Any input error within is said to be in this file."""
    with located(path):
        try:
            with path.open(encoding="utf-8-sig") as file:
                yield file
        except OSError as error:
            raise InputError(error.strerror) from None
        except UnicodeDecodeError:
            raise InputError("not UTF-8 text; save it as UTF-8") from None


def read_text(path: Path, megabytes: int = 1) -> str:
    with reading(path) as file:
        return read_rest(file, megabytes)


def read_rest(file: TextIO, megabytes: int) -> str:
    text = file.read(megabytes * MEGABYTE + 1)
    if len(text) > megabytes * MEGABYTE:
        raise InputError(f"larger than {megabytes} MB")
    return text


def fingerprint(contents: bytes) -> str:
    """Stands for a file's contents among a run's settings."""
    return sha256(contents).hexdigest()[:16]


def read_overrides(path: Path, defaults: Mapping[str, int], allowed: range) -> dict[str, int]:
    """`defaults`, with the whole numbers that a TOML file gives in their place."""
    text = read_text(path)
    with located(path):
        if not text.strip():
            raise InputError("the file is empty")
        try:
            given = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}") from None
        overrides: dict[str, int] = {}
        for written, value in given.items():
            key, line = written.lower(), _line_of(written, text)
            if key not in defaults:
                raise InputError(
                    f"{line}unknown key {written!r}: the keys are {', '.join(defaults)}"
                )
            if key in overrides:
                raise InputError(f"{line}{key} is given twice")
            if type(value) is not int or value not in allowed:
                raise InputError(
                    f"{line}{key} must be a whole number from {allowed[0]} to {allowed[-1]},"
                    f" not {value!r}"
                )
            overrides[key] = value
    return {**defaults, **overrides}


def _line_of(key: str, text: str) -> str:
    found = re.search(rf"""(?m)^[ \t\["']*{re.escape(key)}\b""", text)
    return f"line {len(text[: found.end()].splitlines())}: " if found else ""
