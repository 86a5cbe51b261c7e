"""A player as a user names it: built in, or `FILE.py:Class`."""

from pathlib import Path
from typing import NamedTuple

from dealkit.errors import InputError
from dealkit.textfiles import read_text

BUILT_IN = ("random", "greedy", "planner", "expert")
RANDOM, GREEDY, PLANNER, EXPERT = range(len(BUILT_IN))
DEFAULT_EFFORT = 16
LONGEST_GAME = 20_000  # moves


class Player(NamedTuple):
    name: str
    file: Path | None = None
    code: str = ""


def names_a_player(text: str) -> bool:
    return text.strip().lower() in BUILT_IN or ".py" in text.lower()


def parse_player(text: str) -> Player:
    if text.strip().lower() in BUILT_IN:
        return Player(text.strip().lower())
    file, _, class_name = text.rpartition(":")
    if not file.lower().endswith(".py") or not class_name.isidentifier():
        raise InputError(f"unknown player {text!r}: use {', '.join(BUILT_IN)} or FILE.py:Class")
    return Player(text, Path(file), read_text(Path(file)))
