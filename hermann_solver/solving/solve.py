"""Settling one position: the search, the shortening and the referee's replay."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from threading import Event
from time import thread_time
from typing import NamedTuple

from hermann_solver.compiled.board import Board, Layout, pack
from hermann_solver.compiled.lines import replayed_win
from hermann_solver.compiled.moves import DEAL
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position, Rules
from hermann_solver.proof.dfs import DepthFirst
from hermann_solver.search.base import EXHAUSTED, PAUSED, WON, Search
from hermann_solver.search.transpositions import enlarged_transpositions, new_transpositions
from hermann_solver.solving.best_first import BestFirst
from hermann_solver.solving.guide import solver_guide
from hermann_solver.solving.names import Solver
from hermann_solver.solving.narrow import Narrow
from hermann_solver.solving.portfolio import LONGEST_ATTEMPT, Portfolio
from hermann_solver.solving.shortening import shorten
from hermann_solver.solving.shortening.detours import without_detours

POSITIONS_BETWEEN_POLLS = 100_000
LONGEST_RAW_SOLUTION = 2_000  # a longer one, from the depth-first search, loses its detours

# The most bytes for a position, while the old arrays are copied into larger ones.
_BYTES_IN_A_TREE = 136
_BYTES_DEPTH_FIRST = 64
_BYTES_BESIDES = 60_000_000


class Verdict(NamedTuple):
    result: str  # won, lost or unknown
    positions: int
    solution: list[Move]
    seconds: float


@dataclass(frozen=True)
class Method:
    """All that a verdict depends on, besides the position."""

    solver: Solver
    budget: int
    seed: int = 0
    shortens: bool = False


def solve(
    position: Position,
    method: Method,
    stop: Event | None = None,
    before_shortening: Callable[[Verdict], None] | None = None,
) -> Verdict:
    def is_wanted() -> bool:
        return not (stop and stop.is_set())

    _load_kernels(method.solver.kind, method.shortens)
    began = thread_time()
    board, layout = pack(position)
    search, status = _new_search(board, layout, method), PAUSED
    while status == PAUSED and is_wanted():
        status = search.advance(search.positions + POSITIONS_BETWEEN_POLLS, method.budget)
    if status != WON:
        result = "lost" if status == EXHAUSTED else "unknown"
        return Verdict(result, search.positions, [], thread_time() - began)

    line, positions = search.line(), search.positions
    del search  # its memory is not needed for shortening
    if len(line) > LONGEST_RAW_SOLUTION:
        line = without_detours(board, layout, line)
    solution = replayed_win(position, line)
    if method.shortens:
        if before_shortening:
            before_shortening(Verdict("won", positions, solution, thread_time() - began))
        solution = replayed_win(
            position, shorten(board, layout, solver_guide(), list(line), is_wanted)
        )
    return Verdict("won", positions, solution, thread_time() - began)


def most_memory(method: Method) -> int:
    """The bytes that no search under this method goes beyond. Most take far fewer."""
    budget, kind = method.budget, method.solver.kind
    in_a_tree = {"dfs": 0, "portfolio": min(budget, 2 * LONGEST_ATTEMPT)}.get(kind, budget)
    depth_first = budget if kind in ("dfs", "portfolio") else 0
    return in_a_tree * _BYTES_IN_A_TREE + depth_first * _BYTES_DEPTH_FIRST + _BYTES_BESIDES


@cache
def _load_kernels(kind: str, shortens: bool) -> None:
    """Use every kernel once, so that no deal's seconds include compiling or loading it."""
    board, layout = pack(lay_out(1, Rules(deal="any-time")))
    enlarged_transpositions(new_transpositions(0), 1)
    for name in ("narrow", "dfs") if kind == "portfolio" else (kind,):
        search = _new_search(board, layout, Method(Solver(name), 1))
        search.advance(1, 1)
        search.line()
    without_detours(board, layout, [DEAL])
    if shortens:
        shorten(board, layout, solver_guide(), [DEAL], lambda: True)


def _new_search(board: Board, layout: Layout, method: Method) -> Search | Portfolio:
    match method.solver.kind:
        case "dfs":
            return DepthFirst(board, layout)
        case "best-first":
            return BestFirst(board, layout, method.solver.weights)
        case "narrow":
            return Narrow(board, layout, solver_guide())
    return Portfolio(board, layout, solver_guide(), method.seed)
