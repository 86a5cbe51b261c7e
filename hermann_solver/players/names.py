"""A player as a user names it: built in, with a file of their own or without, or a bot."""

import json
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from dealkit.errors import InputError
from dealkit.files.bots import Source, source_in_file
from dealkit.files.text import fingerprint, read_overrides
from hermann_solver.solving.names import SOLVERS


class Kind(NamedTuple):
    description: str
    depends_on: tuple[str, ...] = ()  # of the settings `effort` and `seed`
    read_file: Callable[[Path], bytes] | None = None  # checks the FILE of NAME:FILE


DEFAULT_POINTS = tomllib.loads(Path(__file__).with_name("points.toml").read_text(encoding="utf-8"))
MOST_STEPS_AHEAD = 6


def _read_points(file: Path) -> bytes:
    points = read_overrides(file, DEFAULT_POINTS, range(-1000, 1001))
    if not 1 <= points["steps"] <= MOST_STEPS_AHEAD:
        raise InputError(f"{file}: steps must be from 1 to {MOST_STEPS_AHEAD}")
    return json.dumps(points).encode()


def _read_networks(file: Path) -> bytes:
    from hermann_solver.players.networks import checked_contents  # late, for quick help

    return checked_contents(file)


# choosers.py has a function of each name.
BUILT_IN = {
    "random": Kind("makes any legal move", ("seed",)),
    "greedy": Kind("looks one move ahead, by the traditional advice"),
    "points": Kind("counts a few points three steps ahead, as a person can", (), _read_points),
    "planner": Kind(
        "searches the moves in sight for the plan with the best chance", (), _read_networks
    ),
    "expert": Kind(
        "the planner, with many more guesses at the hidden cards",
        ("effort", "seed"),
        _read_networks,
    ),
}
BOT = Kind("a player of your own, in Python", ("seed",))
DEFAULT_EFFORT, LARGEST_EFFORT = 32, 1_000_000
HINT_EFFORT = 128
DEFAULT_HINTS, MOST_HINTS = 4, 100  # first moves that are listed
LONGEST_GAME = 20_000  # moves


class Player(NamedTuple):
    name: str
    script: Source | None = None
    contents: bytes = b""  # of a user's file, which a worker may not have

    @property
    def kind(self) -> str:
        """The built-in player's name, without a file."""
        return self.name.partition(":")[0]

    @property
    def files(self) -> list[Path]:
        if self.contents:
            return [Path(self.name.partition(":")[2])]
        return self.script.files if self.script else []

    @property
    def fingerprint(self) -> str | None:
        """It tells apart versions of a user's bot or file."""
        if self.contents:
            return fingerprint(self.contents)
        return self.script.fingerprint if self.script else None


def ignored_by(name: str) -> set[str]:
    """The settings that make no difference to a player's games."""
    return {"effort", "seed"} - {*BUILT_IN.get(name.partition(":")[0], BOT).depends_on}


def names_a_player(text: str | Source) -> bool:
    if isinstance(text, Source):
        return True
    kind = text.partition(":")[0].strip().lower()
    return kind in BUILT_IN or (kind not in SOLVERS and ".py" in text.lower())


def parse_player(text: str | Source) -> Player:
    if isinstance(text, Source):
        return Player(text.name, text)
    kind, colon, file = text.partition(":")
    kind = kind.strip().lower()
    if kind in BUILT_IN:
        return _with_file(kind, Path(file)) if colon else Player(kind)
    script = source_in_file(text)
    if script is None:
        raise InputError(f"unknown player {text!r}: use {', '.join(BUILT_IN)} or FILE.py:Class")
    return Player(text, script)


def _with_file(kind: str, file: Path) -> Player:
    if not (read_file := BUILT_IN[kind].read_file):
        raise InputError(f"{kind} takes no file: use points, planner or expert")
    return Player(f"{kind}:{file}", contents=read_file(file))
