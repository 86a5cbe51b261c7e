"""A DEAL on the command line: a deal number, or the path of a position file."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dealkit.deals import check_list_length, looks_like_number, parse_deal_number, parse_deal_range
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


def parse_sources(texts: Sequence[str], variants: Sequence[str]) -> Sequence[Source]:
    """Deals, ranges of deals and files. Each comes once, as a repeat is no new evidence."""
    parts = [parse_deal_range(text) or [parse_source(text, variants)] for text in texts]
    if len(parts) == 1:
        return parts[0]
    check_list_length(sum(map(len, parts)))
    sources = list({label(source): source for part in parts for source in part}.values())
    span = range(sources[0], sources[0] + len(sources)) if isinstance(sources[0], int) else ()
    return span if len(sources) > 1 and list(span) == sources else sources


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
