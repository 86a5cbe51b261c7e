"""Reading the small files that users write."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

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
