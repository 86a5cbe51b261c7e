"""Checking the arguments of the Python functions."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Protocol, TypeVar

from dealkit.deals import LARGEST_SEED, parse_count
from dealkit.errors import InputError, located

T = TypeVar("T")

File = str | PathLike[str]


class Rng(Protocol):
    """A `random.Random` or a NumPy `Generator`."""

    def random(self) -> float: ...


def whole(number: object, highest: int, lowest: int = 1) -> int:
    """A number as the command line takes it, so that 1e6 will do."""
    if type(number) is int and lowest <= number <= highest:
        return number
    is_round = isinstance(number, float) and number.is_integer()
    return parse_count(f"{number:.0f}" if is_round else str(number), lowest, highest)


def as_path(name: object) -> Path:
    if not isinstance(name, str | PathLike) or not str(name) or "\0" in str(name):
        raise InputError(f"{name!r} is not the name of a file")
    return Path(name)


def as_text(text: object, example: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"{text!r} is not a text such as {example!r}")
    return text


def switch(value: object) -> bool:
    """Any text would count as true, even "no"."""
    if isinstance(value, Iterable) or value not in (True, False):
        raise InputError(f"{value!r} is neither True nor False")
    return bool(value)


def checked_seed(seed: object) -> int:
    return whole(seed, LARGEST_SEED, 0)


def seed_from(rng: Rng) -> int:
    if not hasattr(rng, "random"):
        raise InputError(f"{rng!r} is no generator: give a random.Random, or one of NumPy's")
    return int(rng.random() * 2**53)


def several(items: T | Iterable[T]) -> list[T]:
    """A list of names or players, of which one may be given bare."""
    if isinstance(items, tuple) and len(items) == 2 and isinstance(items[1], Mapping):
        return [items]  # type: ignore[list-item]  # one name, with its numbers
    if isinstance(items, Iterable) and not isinstance(items, str) and not hasattr(items, "choose"):
        return list(items)
    return [items]  # type: ignore[list-item]


def assignments(rules: str | Iterable[str]) -> list[str]:
    """Variants as `--rule` takes them, from a list or from one text."""
    if isinstance(rules, str):
        if rules.count("=") > 1:
            return rules.split()
        return [rules] if rules else []
    if isinstance(rules, dict):
        return [f"{name}={value}" for name, value in rules.items()]
    if not isinstance(rules, Iterable):
        raise InputError(f"rules is a list of texts such as NAME=VALUE, and not {rules!r}")
    return list(map(str, rules))


def as_unicode(name: object) -> str:
    """A file's name as text that a table can hold, even if its bytes are not UTF-8."""
    return str(name).encode(errors="backslashreplace").decode()


def split_effort(name: str, largest: int) -> tuple[str, int | None]:
    """`expert` and 8 for `expert@8`. A file's name may have an @ too, before its ending."""
    plain, at, effort = name.rpartition("@")
    if not at or "." in effort:
        return name, None
    with located(f"the effort in {name!r}"):
        return plain, parse_count(effort, 1, largest)
