"""Reading the small files that users write, and writing files safely."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import TextIO

from dealkit.errors import InputError, located

MEGABYTE = 1_000_000


def read_text(path: Path, megabytes: int = 1) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(megabytes * MEGABYTE + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    if len(text) > megabytes * MEGABYTE:
        raise InputError(f"{path}: larger than {megabytes} MB")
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
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"not valid TOML: {error}") from None
        overrides: dict[str, int] = {}
        for written, value in given.items():
            key = written.lower()
            if key not in defaults:
                raise InputError(f"unknown key {written!r}: the keys are {', '.join(defaults)}")
            if key in overrides:
                raise InputError(f"{key} is given twice")
            if type(value) is not int or value not in allowed:
                raise InputError(
                    f"{key} must be a whole number from {allowed[0]} to {allowed[-1]},"
                    f" not {value!r}"
                )
            overrides[key] = value
    return {**defaults, **overrides}


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A file that takes the place of `path` only once it is whole."""
    try:
        with _draft_of(path) as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def _draft_of(path: Path) -> Iterator[TextIO]:
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    path = path.resolve()
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
