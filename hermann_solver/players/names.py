"""A player as a user names it: built in, with a file of their own or without, or a bot."""

import json
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from dealkit.arguments import split_effort
from dealkit.bots.sources import Source, source_in_file
from dealkit.errors import InputError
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
    effort: int | None = None  # its own, in place of the run's

    @property
    def kind(self) -> str:
        """The built-in player's name, without a file or an effort."""
        return _kind_in(self.name)

    @property
    def files(self) -> list[Path]:
        if self.contents:
            return [Path(split_effort(self.name, LARGEST_EFFORT)[0].partition(":")[2])]
        return self.script.files if self.script else []

    @property
    def fingerprint(self) -> str | None:
        """It tells apart versions of a user's bot or file."""
        if self.contents:
            return fingerprint(self.contents)
        return self.script.fingerprint if self.script else None


def ignored_by(name: str) -> set[str]:
    """The settings that make no difference to a player's games."""
    has_its_own = {"effort"} if re.search(r"@\d+$", name) else set()
    return {"effort", "seed"} - {*BUILT_IN.get(_kind_in(name), BOT).depends_on} | has_its_own


def _kind_in(name: str) -> str:
    return re.split("[:@]", name)[0].strip().lower()


def names_a_player(text: str | Source) -> bool:
    if isinstance(text, Source):
        return True
    kind = _kind_in(text)
    return kind in BUILT_IN or (kind not in SOLVERS and ".py" in text.lower())


def parse_player(text: str | Source) -> Player:
    if isinstance(text, Source):
        return Player(text.name, text)
    plain, effort = split_effort(text, LARGEST_EFFORT)
    kind, colon, file = plain.partition(":")
    if (kind := kind.strip().lower()) in BUILT_IN:
        return with_effort(_with_file(kind, Path(file)) if colon else Player(kind), effort)
    script = source_in_file(text)
    if script is None:
        raise InputError(f"unknown player {text!r}: use {', '.join(BUILT_IN)} or FILE.py:Class")
    return Player(text, script)


def with_effort(player: Player, effort: int | None) -> Player:
    if effort is None:
        return player
    if "effort" in ignored_by(player.name):
        raise InputError(f"{player.name} takes no effort: only expert does")
    return player._replace(name=f"{player.name}@{effort}", effort=effort)


def _with_file(kind: str, file: Path) -> Player:
    if not (read_file := BUILT_IN[kind].read_file):
        raise InputError(f"{kind} takes no file: use points, planner or expert")
    return Player(f"{kind}:{file}", contents=read_file(file))
