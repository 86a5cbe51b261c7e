"""Moves as a player types them: `7 6`, `7 6 2`, `7 p` and `d`, by a card's name, or in full."""

import re
from collections.abc import Iterator
from itertools import groupby

from dealkit.cards import card_with_symbol, parse_card, phrases, without_numbering, words
from dealkit.errors import IllegalMoveError, InputError, located
from hermann_solver.plain.engine import goes_on, legal_moves, pile_takes, play_numbered, whole_run
from hermann_solver.plain.moves import DEAL, PILE, Move, Shift, parse_move
from hermann_solver.plain.position import COLUMNS, Position

_SHORT = re.compile(r"([0-9]{1,3})[\s,-]*(?:(p|pile)|[\s,-]([0-9]{1,3})(?:[\s,]+([0-9]{1,3}))?)")
_CARD_AND_TARGET = re.compile(r"(.*\D)[\s,-]+(p|pile|[0-9]{1,3})")
_PART_OF_SHORT = re.compile(r"[0-9]+|p|pile|-")


def follow_line(start: Position, text: str) -> tuple[list[Move], Position]:
    """The moves of a text, each in full or in shorthand, and the position that they lead to."""
    line = []
    position = start.copy()
    for number, written in enumerate(_written_moves(text), 1):
        with located(f"move {number}"):
            if _is_short(written):
                move = parse_typed_move(position, written)
            elif all(map(_is_part_of_short, written.split())):
                raise InputError(f"{written!r} is not one move: put commas between, as in 7 6, 9 p")
            else:
                move = parse_move(written)
        play_numbered(position, move, number)
        line.append(move)
    return line, position


def _written_moves(text: str) -> Iterator[str]:
    """Each move's text. Numbers in a row stay together, as `7 6 2 5 4 1` has two readings."""
    for row in re.split(r"[\n;]", without_numbering(text)):
        parts = [row] if _is_short(row) else row.split(",")
        for part in parts:
            if _is_short(part):
                yield part
                continue
            items = phrases(words(part), parse_move)
            for is_loose, group in groupby(items, _is_part_of_short):
                if is_loose:
                    yield " ".join(group)
                else:
                    yield from group


def _is_short(text: str) -> bool:
    text = text.strip().lower()
    return text == "d" or _SHORT.fullmatch(text) is not None


def _is_part_of_short(word: str) -> bool:
    return _PART_OF_SHORT.fullmatch(word.lower()) is not None


def parse_typed_move(position: Position, text: str) -> Move:
    """The move that is meant. Whether it is legal is left to the rules."""
    text = text.strip().lower()
    if text in ("d", "deal"):
        return DEAL
    if ":" in text:
        return parse_move(text)
    match = _SHORT.fullmatch(text)
    if not match:
        return _move_of_card(position, text)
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


def _move_of_card(position: Position, text: str) -> Move:
    """A card's name, and perhaps where it goes. By itself it prefers the pile, then a card."""
    match = _CARD_AND_TARGET.fullmatch(text)
    try:
        card = parse_card(match[1] if match else text)
    except InputError:
        raise InputError(f"{text!r} is neither a move nor a command; ? lists them") from None
    name = card_with_symbol(card)
    columns = position.columns
    if not any(card in column.up for column in columns):
        raise IllegalMoveError(f"no {name} lies face up")
    moves = [m for m in legal_moves(position) if isinstance(m, Shift) and m.card == card]
    if match:
        target = _column(match[2]) if match[2].isdigit() else PILE
        moves = [move for move in moves if move.target == target]
    first_empty = next((at for at, column in enumerate(columns) if not column.up), None)
    moves = (
        [move for move in moves if move.target == PILE]
        or [move for move in moves if columns[move.target].up]
        or [move for move in moves if match or move.target == first_empty]
    )
    if not moves:
        where = " there" if match else ""
        raise IllegalMoveError(f"the {name} cannot move{where}")
    if len(moves) > 1:
        ways = (f"{m.source + 1} {'p' if m.target == PILE else m.target + 1}" for m in moves)
        raise InputError(f"the {name} has more than one move: type {' or '.join(ways)}")
    return moves[0]


def _column(number: str) -> int:
    if not 1 <= int(number) <= COLUMNS:
        raise InputError(f"the columns are 1 to {COLUMNS}")
    return int(number) - 1
