"""The weights of the hand-made evaluation, as shipped and as a user edits them."""

import tomllib
from pathlib import Path

from dealkit.files.text import Overrides, read_overrides

WEIGHTS_TEXT = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
DEFAULT_WEIGHTS: dict[str, int] = tomllib.loads(WEIGHTS_TEXT)
WEIGHT_RANGE = range(-1000, 1001)


def read_weights(source: Overrides) -> dict[str, int]:
    return read_overrides(source, DEFAULT_WEIGHTS, WEIGHT_RANGE)
