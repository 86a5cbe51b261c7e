"""Reading the files that users write."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from charset_normalizer import from_bytes

from dealkit.errors import InputError, located
from dealkit.files.named_numbers import WithNumbers

Overrides = Path | WithNumbers  # a TOML file, or what a Python user gives in its place

MEGABYTE = 1_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(path: Path, megabytes: int | None = 1) -> str:
    """A file's text, with plain line ends. With `megabytes=None` it may have any size."""
    with located(path):
        try:
            with path.open("rb") as file:
                data = file.read(megabytes * MEGABYTE + 1 if megabytes else -1)
        except OSError as error:
            raise InputError(error.strerror) from None
        if megabytes and len(data) > megabytes * MEGABYTE:
            raise InputError(f"larger than {megabytes} MB")
        # With no sample to judge by, it takes the first encoding that fits, and guesses nothing.
        decoded = from_bytes(
            data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        if decoded is None:
            raise InputError("this is not text; save it as UTF-8")
        return re.sub(r"\r\n?", "\n", str(decoded))


def fingerprint(contents: bytes) -> str:
    """Stands for a file's contents among a run's settings."""
    return sha256(contents).hexdigest()[:16]


def read_overrides(
    source: Overrides, defaults: Mapping[str, int], allowed: range | Mapping[str, range]
) -> dict[str, int]:
    """`defaults`, with a user's whole numbers in their place. Each key may have its own range."""
    ranges = dict.fromkeys(defaults, allowed) if isinstance(allowed, range) else allowed
    if isinstance(source, WithNumbers):
        with located(source.name):
            return {**defaults, **_checked(dict(source.numbers), ranges)}
    text = unicodedata.normalize("NFKC", read_text(source))  # TOML knows no no-break space
    with located(source):
        if not text.strip():
            raise InputError("the file is empty")
        try:
            given = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}") from None
        return {**defaults, **_checked(given, ranges, text)}


def _checked(
    given: Mapping[str, object], ranges: Mapping[str, range], text: str = ""
) -> dict[str, int]:
    overrides: dict[str, int] = {}
    for written, value in given.items():
        key = written.lower()
        line = _line_of(written, text)
        if key not in ranges:
            raise InputError(f"{line}unknown key {written!r}: the keys are {', '.join(ranges)}")
        if key in overrides:
            raise InputError(f"{line}{key} is given twice")
        allowed = ranges[key]
        if type(value) is not int or value not in allowed:
            raise InputError(
                f"{line}{key} must be a whole number from {allowed[0]} to {allowed[-1]},"
                f" not {value!r}"
            )
        overrides[key] = value
    return overrides


def _line_of(key: str, text: str) -> str:
    found = re.search(rf"""(?m)^[ \t\["']*{re.escape(key)}\b""", text)
    return f"line {len(text[: found.end()].splitlines())}: " if found else ""
