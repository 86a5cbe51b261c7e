"""A DEAL on the command line: a deal number, or the path of a position file.

In Python it may be a game too.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dealkit.arguments import as_unicode
from dealkit.deals import looks_like_number, parse_deal_number
from dealkit.errors import InputError, located
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.position import Position, Rules
from hermann_solver.plain.position_file import format_position, read_position


class GivenPosition(NamedTuple):
    name: str
    position: Position
    path: Path | None = None  # if it is from a file


Start = int | GivenPosition


def parse_start(text: str, variants: Sequence[str], may_be_unseen: bool = False) -> Start:
    if looks_like_number(text):
        with located("deal"):
            return parse_deal_number(text)
    position = read_position(Path(text), variants)
    if position.has_unseen_cards and not may_be_unseen:
        raise InputError(
            f"{text}: some cards are unseen, and this command needs them all; try hermann hint"
        )
    return GivenPosition(as_unicode(Path(text)), position, Path(text))


def starting_position(start: Start, rules: Rules) -> Position:
    return lay_out(start, rules) if isinstance(start, int) else start.position


def common_rules(starts: Sequence[Start], variants: Sequence[str]) -> Rules:
    """The rules of a run. A position file may bring its own, but a run has only one set."""
    given = Rules.parse(variants)
    found = {given if isinstance(start, int) else start.position.rules for start in starts}
    if len(found) > 1:
        raise InputError("these deals are played under different rules: run them separately")
    return found.pop() if found else given


def load_position(text: str, variants: Sequence[str], may_be_unseen: bool = False) -> Position:
    return starting_position(parse_start(text, variants, may_be_unseen), Rules.parse(variants))


def store_key(start: Start) -> int | str:
    """A file is known by what is in it, which its name does not tell."""
    return start if isinstance(start, int) else format_position(start.position)


def label(start: Start) -> int | str:
    return start if isinstance(start, int) else start.name


def files_of(starts: Sequence[Start]) -> list[Path]:
    if isinstance(starts, range):
        return []
    return [start.path for start in starts if isinstance(start, GivenPosition) and start.path]
