"""The *guide* is the numbers that steer a narrow search. guide.toml explains them."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from hermann_solver.evaluation.handmade import Weights, pack_weights

_TEXT = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
LIMITS, WEIGHTS, _FOR_HARD_DEALS = tomllib.loads(_TEXT).values()
GUIDE: Mapping[str, int] = LIMITS | WEIGHTS
GUIDE_FOR_HARD_DEALS: Mapping[str, int] = LIMITS | WEIGHTS | _FOR_HARD_DEALS


def whole_numbers(guide: Mapping[str, float]) -> dict[str, int]:
    numbers = {name: round(number) for name, number in guide.items()}
    for name in LIMITS.keys() & numbers.keys():
        numbers[name] = max(numbers[name], 1)
    return numbers


def pack_guide(guide: Mapping[str, float]) -> Weights:
    return pack_weights(whole_numbers(guide))


def format_guide(guide: Mapping[str, float]) -> str:
    """The text of guide.toml, with its comments, for these numbers."""
    text = _TEXT
    for name, value in whole_numbers(guide).items():
        text = re.sub(rf"(?m)^{name} = -?\d+", f"{name} = {value}", text, count=1)
    return text
