"""A player as a user names it: built in, with a file of their own or without, or a bot."""

from pathlib import Path
from typing import NamedTuple

from dealkit.arguments import split_effort
from dealkit.bots.sources import Entrant, Source, source_in_file
from dealkit.errors import InputError
from dealkit.files.named_numbers import WithNumbers
from dealkit.files.text import fingerprint
from dealkit.prose import listed
from hermann_solver.players.choosers import BUILT_IN
from hermann_solver.players.limits import LARGEST_EFFORT
from hermann_solver.players.settings import TAKING_EFFORT, effort_in, ignored_by_kind, kind_in
from hermann_solver.solving.names import SOLVERS

__all__ = ["BUILT_IN", "Player", "names_a_player", "parse_player"]

BOT = "bot"  # the kind of a player that a user has written


class Player(NamedTuple):
    """The parts of a name such as `expert:mine.npz@8`, with what its files hold."""

    kind: str  # a key of BUILT_IN, or BOT
    file: Path | None = None
    contents: bytes = b""  # of that file, which a worker may not have
    effort: int | None = None  # its own, in place of the run's
    script: Source | None = None
    bot_name: str = ""
    numbers: WithNumbers | None = None  # in place of a file, and likewise in `contents`

    @property
    def name(self) -> str:
        if self.script:
            return self.bot_name
        name = str(self.numbers or self.kind)
        if self.file:
            name += f":{self.file}"
        if self.effort is not None:
            name += f"@{self.effort}"
        return name

    @property
    def files(self) -> list[Path]:
        if self.script:
            return self.script.files
        return [self.file] if self.file else []

    @property
    def fingerprint(self) -> str | None:
        """It tells apart versions of a user's bot or file."""
        if self.script:
            return self.script.fingerprint
        return fingerprint(self.contents) if self.contents else None

    @property
    def is_quick(self) -> bool:
        """Whether it plays many games in one go."""
        return self.script is None and BUILT_IN[self.kind].is_quick

    @property
    def ignored_settings(self) -> set[str]:
        """Those of a run's settings that make no difference to this player's games."""
        return ignored_by_kind(self.kind, self.effort)


def parse_player(text: Entrant) -> Player:
    if isinstance(text, WithNumbers):
        return _with_numbers(text)
    if isinstance(text, Source):
        # It may be a built-in player from `api.player`, which has that player's name.
        return _without_files(text.name)._replace(script=text, bot_name=text.name)
    without_effort, effort = split_effort(text, LARGEST_EFFORT)
    kind, colon, file = without_effort.partition(":")
    kind = kind.strip().lower()
    if kind not in BUILT_IN:
        return _bot_in_file(text)
    player = _with_file(kind, Path(file)) if colon else Player(kind)
    if effort is not None and kind not in TAKING_EFFORT:
        raise InputError(f"{player.name} takes no effort: only {listed(TAKING_EFFORT, 'or')} does")
    return player._replace(effort=effort)


def _bot_in_file(text: str) -> Player:
    script = source_in_file(text)
    if script is None:
        raise InputError(f"unknown player {text!r}: use {', '.join(BUILT_IN)} or FILE.py:Class")
    return Player(BOT, script=script, bot_name=text)


def _with_file(kind: str, file: Path) -> Player:
    read_file = BUILT_IN[kind].read_file
    if read_file is None:
        takers = [name for name, other in BUILT_IN.items() if other.read_file]
        raise InputError(f"{kind} takes no file: use {listed(takers, 'or')}")
    return Player(kind, file, read_file(file))


def _with_numbers(numbers: WithNumbers) -> Player:
    kind = parse_player(numbers.name).kind
    read_numbers = BUILT_IN[kind].read_numbers
    if read_numbers is None:
        takers = [name for name, other in BUILT_IN.items() if other.read_numbers]
        raise InputError(f"{kind} takes no numbers: use {listed(takers, 'or')}")
    return Player(kind, contents=read_numbers(numbers), numbers=numbers)


def names_a_player(text: Entrant) -> bool:
    """Rather than a solver."""
    if isinstance(text, Source):
        return True
    kind = kind_in(str(text))
    if kind in SOLVERS:
        return False
    return kind in BUILT_IN or ".py" in str(text).lower()


def _without_files(name: str) -> Player:
    """The kind and the effort in a name that was checked when it was given."""
    kind = kind_in(name)
    if kind not in BUILT_IN:
        return Player(BOT)
    return Player(kind, effort=effort_in(name))
