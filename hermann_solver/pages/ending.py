"""What the viewer says of how a line ends, and of whether it could have won."""

from typing import NamedTuple

from hermann_solver.advice.hindsight import BUDGET, result_of
from hermann_solver.advice.hints import has_no_way_forward
from hermann_solver.compiled.board import pack
from hermann_solver.plain import engine
from hermann_solver.plain.moves_file import CheckedLine, Stop
from hermann_solver.plain.position import PACK

_STOPS = {
    Stop.RESIGNED: "The player resigned.",
    Stop.LOST: "The player gave up.",
    Stop.SAVED: "The game was saved here, unfinished.",
    Stop.CUT_OFF: "The file is cut off: the game that it tells of went further.",
    Stop.UNEXPLAINED: "No dead end was found, and the file does not say why it stops.",
}
_DEAD_END = "It is a dead end: no line of play turns a card, deals or wins."
_REPEAT = "The player repeated a position, which ends its game."
_FROM_THE_START = {
    "won": "With every card known, the game could have been won.",
    "lost": "Even with every card known, the game could not have been won.",
    "unknown": f"The solver could not tell within {BUDGET:,} positions if any line does.",
}
_FROM_THE_END = {
    "won": "It could still be won from here.",
    "lost": "It could no longer be won from here.",
}


class Ending(NamedTuple):
    warning: str  # above every step
    last_words: str


def ending_of(line: CheckedLine) -> Ending:
    end = line.end
    if end.is_won:
        return Ending("", "The game is won.")
    sentences = [f"The line ends without a win, with {len(end.pile)} of {len(PACK)} cards piled."]
    if has_no_way_forward(end):
        at_the_start = result_of(line.start)
        sentences.append(_DEAD_END)
    else:
        at_the_end = result_of(end)
        at_the_start = "won" if at_the_end == "won" else result_of(line.start)
        has_looped = line.stop is Stop.LOST and _ends_in_a_repeat(line)
        sentences.append(_REPEAT if has_looped else _STOPS[line.stop])
        if at_the_start == "won" and at_the_end in _FROM_THE_END:
            sentences.append(_FROM_THE_END[at_the_end])
    return Ending(f"This line does not win. {_FROM_THE_START[at_the_start]}", " ".join(sentences))


def _ends_in_a_repeat(line: CheckedLine) -> bool:
    """Boards are compared, since the referee does not tell twins apart."""
    last_board = pack(line.end)[0]
    position = line.start.copy()
    for move in line.moves:
        if pack(position)[0] == last_board:
            return True
        engine.play(position, move)
    return False
