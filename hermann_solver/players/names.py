"""A player as a user names it: built in, `planner:FILE.npz`, `FILE.py:Class`, or a bot itself."""

from pathlib import Path
from typing import NamedTuple

from dealkit.errors import InputError
from dealkit.files.bots import Source, source_in_file
from dealkit.files.text import fingerprint
from hermann_solver.solving.names import SOLVERS

BUILT_IN = ("random", "greedy", "planner", "expert")
WITH_A_NETWORK = BUILT_IN[2:]
DEFAULT_EFFORT, LARGEST_EFFORT = 32, 1_000_000
HINT_EFFORT = 128
DEFAULT_HINTS, MOST_HINTS = 4, 100  # first moves that are listed
LONGEST_GAME = 20_000  # moves


class Player(NamedTuple):
    name: str
    script: Source | None = None
    network: bytes = b""  # the contents of a user's file, which a worker may not have

    @property
    def kind(self) -> str:
        """The built-in player's name, without a file."""
        return self.name.partition(":")[0]

    @property
    def files(self) -> list[Path]:
        if self.network:
            return [Path(self.name.partition(":")[2])]
        return self.script.files if self.script else []

    @property
    def fingerprint(self) -> str | None:
        """It tells apart versions of a user's bot or network."""
        if self.network:
            return fingerprint(self.network)
        return self.script.fingerprint if self.script else None


def ignored_by(name: str) -> set[str]:
    """The settings that make no difference to a player's games."""
    kind = name.partition(":")[0]
    return {*["effort"] * (kind != "expert"), *["seed"] * (kind in ("greedy", "planner"))}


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
        return _with_network(kind, Path(file)) if colon else Player(kind)
    script = source_in_file(text)
    if script is None:
        raise InputError(f"unknown player {text!r}: use {', '.join(BUILT_IN)} or FILE.py:Class")
    return Player(text, script)


def _with_network(kind: str, file: Path) -> Player:
    from hermann_solver.players.networks import checked_contents  # late, for quick help

    if kind not in WITH_A_NETWORK:
        raise InputError(f"{kind} takes no network: use {' or '.join(WITH_A_NETWORK)}")
    return Player(f"{kind}:{file}", network=checked_contents(file))
