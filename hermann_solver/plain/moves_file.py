"""The line that `replay` checks: typed moves, a command's printout, or a saved game."""

import re
from collections.abc import Sequence
from enum import Enum, auto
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

# In the printout of `solve` or `simulate` for one deal.
_TOLD_OF_A_WIN = re.compile(r"\bin [\d,]+ moves?\b")
_TOLD_OF_A_LOSS = re.compile(r"\bloses .*, with (\d+) of \d+ cards piled")


class Stop(Enum):
    """What the file tells of why its moves stop, if they do not win."""

    RESIGNED = auto()
    LOST = auto()  # a computer player's whole game
    SAVED = auto()
    CUT_OFF = auto()
    UNEXPLAINED = auto()


class CheckedLine(NamedTuple):
    name: str
    start: Position
    moves: list[Move]
    end: Position
    stop: Stop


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
    return CheckedLine(name, start, moves, end, _stop_in(written.answer, end))


def _stop_in(answer: str, end: Position) -> Stop:
    if loss := _TOLD_OF_A_LOSS.search(answer):
        return Stop.CUT_OFF if int(loss[1]) > len(end.pile) else Stop.LOST
    return Stop.CUT_OFF if _TOLD_OF_A_WIN.search(answer) else Stop.UNEXPLAINED


def _of_saved_game(record: Record, path: Path) -> CheckedLine:
    with located(path):
        if not record.moves:
            raise InputError("there are no moves: give a MOVES_FILE, or a game that play has saved")
        if record.start.has_unseen_cards:
            raise InputError("some cards are unseen, and a replay needs them all")
        name = f"deal {record.deal}" if record.deal else path.name
        start = record.position_after(0)
        stop = Stop.RESIGNED if record.is_resigned else Stop.SAVED
        return CheckedLine(name, start, record.moves, engine.replay(start, record.moves), stop)


def _is_start(deal: str, start: Position) -> bool:
    rules = format_assignments(start.rules._asdict()).split()
    return format_position(load_position(deal, rules)) == format_position(start)
