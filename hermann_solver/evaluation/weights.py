"""The weights of the hand-made evaluation, as shipped and as a user edits them."""

import tomllib
from pathlib import Path

from dealkit.files.text import read_overrides

WEIGHTS_TEXT = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
DEFAULT_WEIGHTS: dict[str, int] = tomllib.loads(WEIGHTS_TEXT)


def read_weights(path: Path) -> dict[str, int]:
    return read_overrides(path, DEFAULT_WEIGHTS, range(-1000, 1001))
