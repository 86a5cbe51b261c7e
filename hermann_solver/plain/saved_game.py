"""A game in writing: a position file, with more lines that tell how the position came about."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path

from dealkit.cards import words
from dealkit.deals import looks_like_number, parse_deal_number
from dealkit.errors import InputError, located
from dealkit.files.text import read_text
from dealkit.variants import format_assignments
from hermann_solver.plain.moves import Move, format_line, parse_line
from hermann_solver.plain.position import Rules
from hermann_solver.plain.position_file import HISTORY_LINE, format_position, parse_layout
from hermann_solver.plain.record import Record

_WIDTH_OF_MOVES = 72


def format_game(record: Record) -> str:
    lines = [format_position(record.position), ""]
    if record.deal:
        lines.append(f"deal: {record.deal}")
    else:
        start = format_position(record.start).splitlines()
        lines += [f"start {line}" for line in start if not line.startswith("rules:")]
    moves = textwrap.wrap(format_line(record.moves), _WIDTH_OF_MOVES, break_on_hyphens=False)
    lines += [f"moves: {some}" for some in moves]
    if record.begun:
        lines.append(f"begun: {record.begun}")
    if record.is_resigned:
        lines.append("ended: resigned")
    return "\n".join(lines) + "\n"


def is_saved_game(text: str) -> bool:
    return any(map(HISTORY_LINE.match, text.splitlines()))


def load_game(deal: str, variants: Sequence[str]) -> Record:
    """A DEAL on the command line. A number or a plain position is a game without moves."""
    if looks_like_number(deal):
        with located("deal"):
            return Record.of_deal(parse_deal_number(deal), Rules.parse(variants))
    return read_game(Path(deal), variants)


def read_game(path: Path, variants: Sequence[str]) -> Record:
    text = read_text(path)
    with located(path):
        return parse_game(text, variants)


def parse_game(text: str, variants: Sequence[str] = ()) -> Record:
    written = Record(parse_layout(text, variants))
    if not is_saved_game(text):
        return written
    record = _start(text, written.start.rules)
    record.moves = _moves(text, "moves")
    if format_position(record.position) != format_position(written.position):
        raise InputError(
            "the moves do not lead to the position in the file. To go on from the position alone,"
            " delete the lines that begin with deal, start, moves or ended"
        )
    if begun := _moves(text, "begun"):
        record.begun = begun[0]
        if len(begun) > 1 or not record.unnamed():
            raise InputError("'begun:' is for one move, which waits for a card to be named")
    ended = words("\n".join(_lines(text, "ended")).lower())
    if ended not in ([], ["resigned"]):
        raise InputError("the only ending that a saved game may have is 'ended: resigned'")
    record.is_resigned = bool(ended)
    return record


def _lines(text: str, label: str) -> list[str]:
    """What follows the label, with "" for every other line, so that lines keep their numbers."""
    lines = []
    for line in text.splitlines():
        match = HISTORY_LINE.match(line)
        if match and (match[1] or match[2]).lower() == label:
            lines.append(match[3])
        else:
            lines.append("")
    return lines


def _start(text: str, rules: Rules) -> Record:
    deal, start = ("\n".join(_lines(text, label)) for label in ("deal", "start"))
    if words(start) and words(deal):
        raise InputError("a saved game has a 'deal:' line or 'start' lines, but not both")
    if words(start):
        with located("start"):
            return Record(parse_layout(start, format_assignments(rules._asdict()).split()))
    numbers = re.sub("#.*", "", deal).split()
    if len(numbers) != 1:
        raise InputError("'deal:' must name one deal")
    with located("deal"):
        return Record.of_deal(parse_deal_number(numbers[0].rstrip(",;")), rules)


def _moves(text: str, label: str) -> list[Move]:
    moves = []
    for number, line in enumerate(_lines(text, label), 1):
        with located(f"line {number}"):
            moves += parse_line(line)
    return moves
