"""A page that steps through a line of play on drawn cards."""

from collections.abc import Sequence
from pathlib import Path

from dealkit.cards import card_with_symbol
from dealkit.errors import InputError
from dealkit.pages.rendering import render
from dealkit.spelling import spelled
from dealkit.variants import format_assignments
from hermann_solver.pages.ending import ending_of
from hermann_solver.plain import engine
from hermann_solver.plain.moves import DEAL, PILE, Move, Shift
from hermann_solver.plain.moves_file import CheckedLine
from hermann_solver.plain.position import Position
from hermann_solver.plain.words import (
    Happening,
    cards_moved,
    happening_in_words,
    happenings,
    move_in_words,
)

MOST_MOVES_IN_A_PAGE = 20_000

# By heap, which is a column's index, "pile" or "aces": a mark for each of its last cards.
Marks = dict[str, list[str]]
MOVED = "moved"
BY_ITSELF = "by-itself"


def viewer_page(line: CheckedLine) -> str:
    """The page knows no rules: it is given every position."""
    start, moves = line.start, line.moves
    if len(moves) > MOST_MOVES_IN_A_PAGE:
        raise InputError(
            f"{spelled('html')} takes at most {MOST_MOVES_IN_A_PAGE:,} moves, not {len(moves):,}"
        )
    position = start
    steps = [_first_step(start)]
    for move in moves:
        before = position
        position = engine.replay(position, [move])
        events = list(happenings(before, move, position))
        words = move_in_words(before, move)
        steps.append(
            _drawing(before, position)
            | {
                "words": f"{words[0].upper()}{words[1:]}.",
                "happenings": " ".join(map(happening_in_words, events)),
                "marks": _marks(before, move, events, position),
                "isDeal": move is DEAL,
            }
        )
    return render(
        Path(__file__).with_name("viewer.html"),
        title=f"Hermann, {line.name}",
        rules=format_assignments(start.rules._asdict()),
        steps=steps,
        stock=list(map(str, start.stock)),
        ending=ending_of(line),
    )


def _first_step(start: Position) -> dict[str, object]:
    sentences = []
    marks = {}
    if len(start.pile) == 1:
        sentences.append(f"The {card_with_symbol(start.pile[0])} has started the pile.")
        marks["pile"] = [BY_ITSELF]
    if start.aces:
        sentences.append(f"In the reserve: {' '.join(map(card_with_symbol, start.aces))}.")
        marks["aces"] = [BY_ITSELF] * len(start.aces)
    told = {"words": "The start.", "happenings": " ".join(sentences), "marks": marks}
    return _drawing(None, start) | told


def _drawing(before: Position | None, position: Position) -> dict[str, object]:
    return {
        "changed": {
            place: {"down": len(column.down), "cards": list(map(str, column.down + column.up))}
            for place, column in enumerate(position.columns)
            if before is None or column != before.columns[place]
        },
        "stock": len(position.stock),
        "piled": len(position.pile),
        "pile": list(map(str, position.pile[-2:])),  # an Ace may cover the card that was moved
        "aces": list(map(str, position.aces)),
    }


def _marks(before: Position, move: Move, events: Sequence[Happening], after: Position) -> Marks:
    marks: Marks = {"pile": []}
    if isinstance(move, Shift):
        heap = "pile" if move.target == PILE else str(move.target)
        marks[heap] = [MOVED] * cards_moved(before, move)
    else:
        for place, (old, new) in enumerate(zip(before.columns, after.columns, strict=True)):
            marks[str(place)] = [MOVED] * (len(new.up) - len(old.up))
    new_aces = 0
    for kind, card, column in events:
        if kind == "turned":
            marks[str(column)] = [BY_ITSELF]  # if it leaves, the next card is turned too
        elif kind == "set aside":
            new_aces += 1
        else:
            marks["pile"].append(BY_ITSELF)
            if kind == "piled" and card not in before.aces:
                new_aces -= 1
    marks["aces"] = [BY_ITSELF] * new_aces
    return {heap: kinds for heap, kinds in marks.items() if kinds}
