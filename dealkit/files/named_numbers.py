"""A name with numbers, such as `("points", {"space": 9})`, which stands for NAME:FILE.toml."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeVar

from dealkit.errors import InputError, located

T = TypeVar("T")

NameAndNumbers = tuple[str, Mapping[str, float]]  # as a user gives them


@dataclass(frozen=True)
class WithNumbers:
    name: str
    numbers: tuple[tuple[str, int], ...]  # by key, so that their order starts no other run

    @property
    def assignments(self) -> str:
        """In a name they take the place of the file. Commas would part a run's names."""
        return " ".join(f"{key}={number}" for key, number in self.numbers)

    def __str__(self) -> str:
        return f"{self.name}:{self.assignments}"


def with_numbers(given: T | NameAndNumbers) -> T | str | WithNumbers:
    """Anything but a tuple or a dict stays as it is. With no numbers, a name is just that name."""
    if not isinstance(given, tuple | dict) or hasattr(given, "choose"):
        return given  # type: ignore[return-value]
    match given:
        case (str(name), Mapping() as numbers):
            name = name.strip().lower()
        case _:
            raise InputError(f"{given!r} is no name with numbers: write (NAME, {{KEY: NUMBER}})")
    with located(name):
        if ":" in name or "." in name:
            raise InputError("give a file or numbers, and not both")
        wholes = _whole_numbers(numbers)
    return WithNumbers(name, tuple(sorted(wholes.items()))) if wholes else name


def _whole_numbers(numbers: Mapping[Any, Any]) -> dict[str, int]:
    """An optimiser gives NumPy's numbers, and 9.0 for 9."""
    wholes = {}
    for written, number in numbers.items():
        key = str(written).lower()
        if key in wholes:
            raise InputError(f"{key} is given twice")
        if isinstance(number, bool) or not isinstance(number, Real) or number % 1 != 0:
            raise InputError(f"{key} must be a whole number, not {number!r}")
        wholes[key] = int(number)  # type: ignore[call-overload]
    return wholes
