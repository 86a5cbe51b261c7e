"""The *guide* is the numbers that steer a narrow search. guide.toml explains them."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from dealkit.files.text import Overrides, read_overrides
from hermann_solver.evaluation.weights import WEIGHT_RANGE

GUIDE_TEXT = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
DEFAULT_GUIDE: Mapping[str, int] = tomllib.loads(GUIDE_TEXT)

_HARD = "hard_"
# With a limit of 0 a round might do nothing, for ever. An ending and a dealer's repeats run on past
# the end of an attempt, and moving leftovers between queues counts no position, so these must be
# few. All costs stay far within their 32 bits.
_LIMIT = range(1, 10_001)
_LIMITS = {
    "patience": _LIMIT,
    "margin": _LIMIT,
    "other_steps": _LIMIT,
    "dealing_again": _LIMIT,
    "repeats": range(1, 21),
    "leftovers": range(1, 101),
    "rounds_to_leftovers": _LIMIT,
    "ending_positions": _LIMIT,
    "noise": _LIMIT,
    "dealers_noise": _LIMIT,
}
RANGES = {key: _LIMITS.get(key.removeprefix(_HARD), WEIGHT_RANGE) for key in DEFAULT_GUIDE}


def read_guide(source: Overrides) -> dict[str, int]:
    return read_overrides(source, DEFAULT_GUIDE, RANGES)


def for_first_attempt(guide: Mapping[str, int]) -> dict[str, int]:
    return {key: number for key, number in guide.items() if not key.startswith(_HARD)}


def for_hard_deals(guide: Mapping[str, int]) -> dict[str, int]:
    return {key: guide.get(_HARD + key, guide[key]) for key in for_first_attempt(guide)}


def whole_numbers(guide: Mapping[str, float]) -> dict[str, int]:
    """The nearest that are allowed."""
    return {
        key: min(max(round(number), RANGES[key][0]), RANGES[key][-1])
        for key, number in guide.items()
    }


def format_guide(guide: Mapping[str, float]) -> str:
    """The text of guide.toml, with its comments, for these numbers."""
    text = GUIDE_TEXT
    for name, value in whole_numbers(guide).items():
        text = re.sub(rf"(?m)^{name} = -?\d+", f"{name} = {value}", text, count=1)
    return text
