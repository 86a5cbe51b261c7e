"""The line that `replay` checks: typed moves, a command's printout, or a saved game."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dealkit.deals import looks_like_number
from dealkit.errors import InputError, located
from dealkit.files.printouts import split_printout
from dealkit.files.text import read_text
from dealkit.variants import format_assignments
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move, parse_move
from hermann_solver.plain.position import Position, Rules
from hermann_solver.plain.position_file import format_position
from hermann_solver.plain.record import Record
from hermann_solver.plain.saved_game import is_saved_game, load_game, parse_game
from hermann_solver.plain.shorthand import follow_line
from hermann_solver.plain.starts import load_position

MOVES_FILE_MEGABYTES = 100


class CheckedLine(NamedTuple):
    name: str
    start: Position
    moves: list[Move]
    end: Position


def read_line(deal: str, moves_file: Path | None, variants: Sequence[str]) -> CheckedLine:
    """Raises IllegalMoveError unless every move is legal."""
    if moves_file is None:
        return _of_saved_game(load_game(deal, variants), Path(deal))
    text = read_text(moves_file, MOVES_FILE_MEGABYTES)
    if is_saved_game(text):
        with located(moves_file):
            record = parse_game(text, variants)
        line = _of_saved_game(record, moves_file)
        if Path(deal).resolve() != moves_file.resolve() and not _is_start(deal, line.start):
            raise InputError(f"{moves_file} is a saved game that did not start from {deal}")
        return line
    with located(moves_file):
        written = split_printout(text, parse_move)
        written.check_deal(deal)
        printed_rules = written.assignments("rules")
        Rules.parse(printed_rules)  # so that a fault in them is said to be in this file
    start = load_position(deal, [*variants, *printed_rules])
    name = f"deal {deal}" if looks_like_number(deal) else Path(deal).name
    with located(moves_file):
        moves, end = follow_line(start, written.moves)
    return CheckedLine(name, start, moves, end)


def _of_saved_game(record: Record, path: Path) -> CheckedLine:
    with located(path):
        if not record.moves:
            raise InputError("there are no moves: give a MOVES_FILE, or a game that play has saved")
        if record.start.has_unseen_cards:
            raise InputError("some cards are unseen, and a replay needs them all")
        name = f"deal {record.deal}" if record.deal else path.name
        start = record.position_after(0)
        return CheckedLine(name, start, record.moves, engine.replay(start, record.moves))


def _is_start(deal: str, start: Position) -> bool:
    rules = format_assignments(start.rules._asdict()).split()
    return format_position(load_position(deal, rules)) == format_position(start)
