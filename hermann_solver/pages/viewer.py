"""A page that steps through a line of play on drawn cards."""

from collections.abc import Sequence
from pathlib import Path

from dealkit.errors import InputError
from dealkit.pages.rendering import render
from dealkit.variants import format_assignments
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position
from hermann_solver.plain.words import move_in_words

MOST_MOVES_IN_A_PAGE = 20_000


def viewer_page(name: str, start: Position, line: Sequence[Move]) -> str:
    """The line must be legal. The page knows no rules: it is given every position."""
    if len(line) > MOST_MOVES_IN_A_PAGE:
        raise InputError(f"--html takes at most {MOST_MOVES_IN_A_PAGE:,} moves, not {len(line):,}")
    position, steps = start.copy(), [_step(None, start, "The start.")]
    for move in line:
        before, words = position.copy(), move_in_words(position, move)
        engine.play(position, move)
        ending = " The game is won." * position.is_won
        steps.append(_step(before, position, f"{words[0].upper()}{words[1:]}.{ending}"))
    rules = format_assignments(start.rules._asdict())
    template = Path(__file__).with_name("viewer.html")
    return render(template, title=f"Hermann, {name}", rules=rules, steps=steps)


def _step(before: Position | None, position: Position, words: str) -> dict[str, object]:
    return {
        "words": words,
        "changed": {
            place: {"down": len(column.down), "cards": list(map(str, column.down + column.up))}
            for place, column in enumerate(position.columns)
            if before is None or column != before.columns[place]
        },
        "stock": len(position.stock),
        "piled": len(position.pile),
        "top": str(position.pile[-1]) if position.pile else None,
        "aces": list(map(str, position.aces)),
    }
