"""Moves as a player types them: `7 6`, `7 6 2`, `7 p` and `d`, or in full."""

import re

from dealkit.errors import IllegalMoveError, InputError
from hermann_solver.plain.engine import goes_on, pile_takes, whole_run
from hermann_solver.plain.moves import DEAL, PILE, Move, Shift, parse_move
from hermann_solver.plain.position import COLUMNS, Position

_SHORT = re.compile(r"([0-9]{1,3})[\s,-]*(?:(p|pile)|[\s,-]([0-9]{1,3})(?:[\s,]+([0-9]{1,3}))?)")


def parse_typed_move(position: Position, text: str) -> Move:
    """The move that is meant. Whether it is legal is left to the rules."""
    text = text.strip().lower()
    if text in ("d", "deal"):
        return DEAL
    if ":" in text:
        return parse_move(text)
    match = _SHORT.fullmatch(text)
    if not match:
        raise InputError(f"{text!r} is neither a move nor a command; ? lists them")
    source = _column(match[1])
    target = PILE if match[2] else _column(match[3])
    run = whole_run(position.columns[source])
    if not run:
        raise IllegalMoveError(f"column {source + 1} is empty")
    if match[4]:
        if not 1 <= int(match[4]) <= len(run):
            raise IllegalMoveError(f"the run in column {source + 1} has a length of {len(run)}")
        return Shift(run[-int(match[4])], source, target)
    if target == PILE:
        fitting = [card for card in run if pile_takes(position, card)]
        return Shift((fitting or run)[-1], source, target)
    below = position.columns[target].up[-1:]
    fitting = [card for card in run if below and goes_on(card, below[0])]
    return Shift((fitting or run)[0], source, target)


def _column(number: str) -> int:
    if not 1 <= int(number) <= COLUMNS:
        raise InputError(f"the columns are 1 to {COLUMNS}")
    return int(number) - 1
