"""Making a solution shorter."""

from threading import Event

from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.moves import Move
from hermann_solver.solving.guide import SolverGuide
from hermann_solver.solving.shortening.beam import beam_around
from hermann_solver.compiled.detours import without_detours

# The nodes that each pass may expand. A count and not a time, so that the result is repeatable.
PASSES = (5_000, 20_000, 80_000)


def shorten(
    board: Board,
    layout: Layout,
    guide: SolverGuide,
    line: list[Move],
    stop: Event,
) -> list[Move]:
    line = without_detours(board, layout, line)
    for nodes in PASSES:
        if line and not stop.is_set():
            found = beam_around(board, layout, guide, line, width=nodes // len(line))
            line = min(line, without_detours(board, layout, found), key=len)
    return line
