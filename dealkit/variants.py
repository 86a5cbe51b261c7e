"""Rule variants, as `NAME=VALUE` assignments."""

from collections.abc import Iterable, Mapping

from dealkit.errors import InputError

Choices = Mapping[str, tuple[str, ...]]  # each rule's values, the default first


def parse_variants(assignments: Iterable[str], choices: Choices) -> dict[str, str]:
    """The variants that are named, checked against a game's `choices`."""
    chosen: dict[str, str] = {}
    for assignment in assignments:
        name, _, value = (part.strip() for part in assignment.lower().partition("="))
        if name not in choices:
            raise InputError(f"unknown rule {name!r}: the rules are {', '.join(choices)}")
        if value not in choices[name]:
            raise InputError(f"the rule {name} is {' or '.join(choices[name])}, not {value!r}")
        if chosen.setdefault(name, value) != value:
            raise InputError(f"{name}={value} contradicts {name}={chosen[name]}")
    return chosen


def format_assignments(values: Mapping[str, object]) -> str:
    return " ".join(f"{name}={value}" for name, value in values.items())
