"""The solvers by name, and the verdict that each of them gives."""

from collections.abc import Callable
from threading import Event
from time import thread_time
from typing import NamedTuple

from hermann_solver.packed.board import Board, Layout, pack
from hermann_solver.packed.lines import replayed_win
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position
from hermann_solver.search.base import EXHAUSTED, PAUSED, WON, Search
from hermann_solver.search.best_first import BestFirst
from hermann_solver.search.dfs import DepthFirst
from hermann_solver.search.handmade import DEFAULT_WEIGHTS, pack_weights

POSITIONS_BETWEEN_POLLS = 100_000

SOLVERS: dict[str, Callable[[Board, Layout], Search]] = {
    "best-first": lambda board, layout: BestFirst(board, layout, pack_weights(DEFAULT_WEIGHTS)),
    "dfs": DepthFirst,
}


class Verdict(NamedTuple):
    result: str  # won, lost or unknown
    positions: int
    solution: list[Move]
    seconds: float


def solve(position: Position, solver: str, budget: int, stop: Event | None = None) -> Verdict:
    began = thread_time()
    search = SOLVERS[solver](*pack(position))
    status = PAUSED
    while status == PAUSED and not (stop and stop.is_set()):
        status = search.advance(search.positions + POSITIONS_BETWEEN_POLLS, budget)
    solution = replayed_win(position, search.line()) if status == WON else []
    result = {WON: "won", EXHAUSTED: "lost"}.get(status, "unknown")
    return Verdict(result, search.positions, solution, thread_time() - began)
