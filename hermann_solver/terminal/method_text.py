"""The lines of the method of points as a table, for `hermann hint --method` and during a game."""

from collections.abc import Sequence

from dealkit.prose import WIDTH
from dealkit.stats.formatting import format_table
from hermann_solver.advice.method import WORTH, Line, best_lines
from hermann_solver.plain.position import Position
from hermann_solver.players.defaults import DEFAULT_HINTS
from hermann_solver.terminal.advice_text import ROWS_IN_A_GAME, moves_in_short
from hermann_solver.terminal.screen import wrapped

HEADINGS = {
    "turn": "Turn",
    "space": "Spaces",
    "pile": "Piled",
    "movable": "Movable",
    "cover": "Cover",
    "deal": "Deal",
}
NO_LINE = "The method has no line: there is no step, and no deal."


def method_in_words(lines: Sequence[Line]) -> tuple[list[str], list[str], str]:
    """The answer, the body and the footer of a printout. There must be a line."""
    footer = (
        "Each line is scored at its end, and 2 x 8 is two at 8 points each. Commas part\n"
        "the steps, and the moves before a step's last one are shifting."
    )
    return [_answer(lines[0])], [_table(lines)], footer


def format_method(position: Position) -> str:
    """As many lines as leave the board its room."""
    lines = best_lines(position, DEFAULT_HINTS)
    if not lines:
        return NO_LINE
    for shown in range(len(lines), 0, -1):
        text = f"{_answer(lines[0])}\n{_table(lines[:shown])}"
        if len(wrapped(text, WIDTH)) <= ROWS_IN_A_GAME:
            break
    return text


def _answer(best: Line) -> str:
    return f"The method plays {moves_in_short(best.steps[0])}, and then counts again."


def _table(lines: Sequence[Line]) -> str:
    """A term that no line has is left out. A long line takes several rows."""
    names = [name for name in WORTH if any(line.counts[name] for line in lines)]
    header = ["Line", *(HEADINGS[name] for name in names), "Points"]
    figures = [[*(_cell(line, name) for name in names), str(line.points)] for line in lines]
    without_moves = format_table(["", *header[1:]], [["", *cells] for cells in figures])
    room = WIDTH - len(without_moves.splitlines()[0])
    rows = []
    for line, cells in zip(lines, figures, strict=True):
        first, *rest = wrapped(", ".join(map(moves_in_short, line.steps)), room - 2)
        rows.append([first, *cells])
        rows += [[f"  {moves}", *[""] * len(cells)] for moves in rest]
    return format_table(header, rows)


def _cell(line: Line, name: str) -> str:
    count = line.counts[name]
    if count > 1 and abs(WORTH[name]) > 1:
        return f"{count} x {WORTH[name]}"
    return str(line.terms[name]) if count else ""
