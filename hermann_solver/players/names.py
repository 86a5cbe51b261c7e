"""A player as a user names it: built in, `FILE.py:Class`, or a class or instance itself."""

from pathlib import Path
from typing import NamedTuple

from dealkit.errors import InputError
from dealkit.files.bots import LiveBot, Source
from dealkit.files.scripts import parse_script

BUILT_IN = ("random", "greedy", "planner", "expert")
RANDOM, GREEDY, PLANNER, EXPERT = range(len(BUILT_IN))
DEFAULT_EFFORT, LARGEST_EFFORT = 16, 1_000_000
HINT_EFFORT = 200
LONGEST_GAME = 20_000  # moves


class Player(NamedTuple):
    name: str
    script: Source | None = None

    @property
    def file(self) -> Path | None:
        return self.script.file if self.script else None


def names_a_player(text: str | LiveBot) -> bool:
    if isinstance(text, LiveBot):
        return True
    return text.strip().lower() in BUILT_IN or ".py" in text.lower()


def parse_player(text: str | LiveBot) -> Player:
    if isinstance(text, LiveBot):
        return Player(text.name, text)
    if text.strip().lower() in BUILT_IN:
        return Player(text.strip().lower())
    script = parse_script(text)
    if script is None:
        raise InputError(f"unknown player {text!r}: use {', '.join(BUILT_IN)} or FILE.py:Class")
    return Player(text, script)
