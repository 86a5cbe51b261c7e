"""A DEAL on the command line: a deal number, or the path of a position file."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dealkit.deals import looks_like_number, parse_deal_number
from dealkit.errors import InputError, located
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.position import Position, Rules
from hermann_solver.plain.position_file import format_position, read_position


class PositionFile(NamedTuple):
    path: Path
    position: Position


Source = int | PositionFile


def parse_source(text: str, variants: Sequence[str], may_be_unseen: bool = False) -> Source:
    if looks_like_number(text):
        with located("deal"):
            return parse_deal_number(text)
    position = read_position(Path(text), variants)
    if position.has_unseen_cards and not may_be_unseen:
        raise InputError(
            f"{text}: some cards are unseen, and this command needs them all; try hermann hint"
        )
    return PositionFile(Path(text), position)


def starting_position(source: Source, rules: Rules) -> Position:
    return lay_out(source, rules) if isinstance(source, int) else source.position


def common_rules(sources: Sequence[Source], variants: Sequence[str]) -> Rules:
    """The rules of a run. A position file may bring its own, but a run has only one set."""
    given = Rules.parse(variants)
    found = {given if isinstance(source, int) else source.position.rules for source in sources}
    if len(found) > 1:
        raise InputError("these deals are played under different rules: run them separately")
    return found.pop() if found else given


def load_position(text: str, variants: Sequence[str], may_be_unseen: bool = False) -> Position:
    return starting_position(parse_source(text, variants, may_be_unseen), Rules.parse(variants))


def store_key(source: Source) -> int | str:
    """A file is known by what is in it, which its name does not tell."""
    return source if isinstance(source, int) else format_position(source.position)


def label(source: Source) -> int | str:
    return source if isinstance(source, int) else str(source.path)
