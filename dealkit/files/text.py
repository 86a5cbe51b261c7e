"""Reading the files that users write."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from charset_normalizer import from_bytes

from dealkit.errors import InputError, located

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


def read_overrides(path: Path, defaults: Mapping[str, int], allowed: range) -> dict[str, int]:
    """`defaults`, with the whole numbers that a TOML file gives in their place."""
    text = unicodedata.normalize("NFKC", read_text(path))  # TOML knows no no-break space
    with located(path):
        if not text.strip():
            raise InputError("the file is empty")
        try:
            given = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}") from None
        overrides: dict[str, int] = {}
        for written, value in given.items():
            key = written.lower()
            line = _line_of(written, text)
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
