"""Settling one position: the search, the shortening and the referee's replay."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from threading import Event
from time import thread_time
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, kernel
from hermann_solver.compiled.board import pack, set_rules
from hermann_solver.compiled.dealing import lay_out_deal
from hermann_solver.compiled.lines import RefereeError, without_detours
from hermann_solver.compiled.moves import DEAL
from hermann_solver.compiled.replay import (
    MOST_LETTERS,
    NO_WIN,
    Text,
    copy_position,
    lay_out_real_cards,
    replay,
)
from hermann_solver.plain.moves import Move, parse_move
from hermann_solver.plain.position import Position, Rules
from hermann_solver.proof.prover import forget
from hermann_solver.proof.unpruned import Unpruned
from hermann_solver.search import EXHAUSTED, PAUSED, WON, Search
from hermann_solver.solving.best_first import BestFirst
from hermann_solver.solving.guide import NarrowParameters, solver_guide
from hermann_solver.solving.names import Solver
from hermann_solver.solving.narrow import search_narrowly, start_narrow, write_narrow_line
from hermann_solver.solving.portfolio import FIRST_ATTEMPT, Attempt, Portfolio, Proof
from hermann_solver.solving.shortening import shorten
from hermann_solver.solving.workspace import Workspace, own_workspace

POSITIONS_BETWEEN_POLLS = 200_000
LONGEST_RAW_SOLUTION = 2_000  # a longer one loses its detours

_NO_NUMBER = 0  # in place of a deal's, when the workspace has a position already
_NARROW_FIRST = ("portfolio", "narrow")


class NumberedDeal(NamedTuple):
    number: int
    rules: Rules


class Verdict(NamedTuple):
    result: str  # won, lost or unknown
    positions: int
    length: int = 0
    moves: str = ""  # the solution as it is written
    seconds: float = 0.0

    @property
    def solution(self) -> list[Move]:
        return list(map(parse_move, self.moves.split()))


@dataclass(frozen=True)
class Method:
    """All that a verdict depends on, besides the position."""

    solver: Solver
    budget: int
    seed: int = 0
    shortens: bool = False


def solve(
    start: Position | NumberedDeal,
    method: Method,
    stop: Event | None = None,
    before_shortening: Callable[[Verdict], None] | None = None,
) -> Verdict:
    """After a `stop` the verdict may be unknown though the budget is not spent."""
    _load_kernels(method.solver.kind, method.shortens)
    return _solve(start, method, stop or _NEVER, before_shortening)


_NEVER = Event()


def _solve(
    start: Position | NumberedDeal,
    method: Method,
    stop: Event,
    before_shortening: Callable[[Verdict], None] | None = None,
) -> Verdict:
    workspace, began = own_workspace(), thread_time()

    # 1. Most deals end with the first narrow search.
    limit = min(FIRST_ATTEMPT, method.budget) if method.solver.kind in _NARROW_FIRST else 0
    number, parameters = _set_up(workspace, start), solver_guide().parameters
    positions, length, letters = _first_attempt(workspace, number, parameters, limit)

    # 2. The others go on in steps, between which they can be stopped.
    if not positions:
        search, status = _new_search(workspace, method), PAUSED
        while status == PAUSED and not stop.is_set():
            status = search.advance(search.positions + POSITIONS_BETWEEN_POLLS, method.budget)
        if status != WON:
            result = "lost" if status == EXHAUSTED else "unknown"
            return Verdict(result, search.positions, seconds=thread_time() - began)
        positions, line = search.positions, search.line()
        del search  # its memory is not needed for shortening
        if len(line) > LONGEST_RAW_SOLUTION:
            line = np.array(without_detours(workspace.board, workspace.layout, line), np.int16)
        moves = _replayed(workspace, start, line)
    else:
        line, moves = workspace.line[:length], _written(workspace.text, letters)

    # 3. A shortened solution is replayed again.
    if method.shortens:
        if before_shortening:
            before_shortening(Verdict("won", positions, len(line), moves, thread_time() - began))
        shorter = shorten(workspace.board, workspace.layout, solver_guide(), line.tolist(), stop)
        line = np.array(shorter, np.int16)
        moves = _replayed(workspace, start, line)
    return Verdict("won", positions, len(line), moves, thread_time() - began)


def _set_up(workspace: Workspace, start: Position | NumberedDeal) -> int:
    """Put a position into the workspace. Of a deal, put the rules and return its number."""
    if isinstance(start, NumberedDeal):
        set_rules(workspace.layout, start.rules)
        set_rules(workspace.real, start.rules)
        return start.number
    for record, packed in zip((workspace.board, workspace.layout), pack(start), strict=True):
        for name in packed.dtype.names or ():
            record[name] = packed[name]
    copy_position(workspace.real, start)
    return _NO_NUMBER


@kernel
def _first_attempt(
    workspace: Workspace, number: int, parameters: NarrowParameters, limit: int
) -> tuple[int, int, int]:
    """The positions, moves and letters of a win, or zeros. In one call, Python does least."""
    board, layout, narrow, line = (
        workspace.board,
        workspace.layout,
        workspace.narrow,
        workspace.line,
    )
    if number != _NO_NUMBER:
        lay_out_deal(board, layout, number, line)
        lay_out_real_cards(workspace.real, number)
    forget(narrow.prover)
    start_narrow(narrow, board, FIRST_ATTEMPT)
    if limit == 0 or search_narrowly(narrow, layout, parameters, limit) != WON:
        return 0, 0, 0
    length = write_narrow_line(narrow, layout, line)
    return (
        narrow.progress["positions"],
        length,
        replay(workspace.real, line[:length], workspace.text),
    )


def _new_search(workspace: Workspace, method: Method) -> Search:
    match method.solver.kind:
        case "dfs":
            return Proof(workspace)
        case "best-first":
            return BestFirst(
                workspace.board, workspace.layout, method.solver.weights, workspace.narrow.prover
            )
        case "unpruned":
            return Unpruned(workspace.board, workspace.layout)
    return Portfolio(workspace, solver_guide(), method.seed, method.solver.kind == "portfolio")


def _replayed(workspace: Workspace, start: Position | NumberedDeal, line: Integers) -> str:
    """The line as it is written. Raises RefereeError unless it wins."""
    if isinstance(start, NumberedDeal):
        lay_out_real_cards(workspace.real, start.number)
    else:
        copy_position(workspace.real, start)
    text = np.empty(MOST_LETTERS * len(line), np.uint8)
    return _written(text, replay(workspace.real, line, text))


def _written(text: Text, letters: int) -> str:
    if letters == NO_WIN:
        raise RefereeError("a solution has an illegal move, or does not pile every card")
    return text[:letters].tobytes().decode()


@cache
def _load_kernels(kind: str, shortens: bool) -> None:
    """Use the kernels once, so that no deal's seconds include compiling or loading them."""
    workspace = own_workspace()
    _solve(NumberedDeal(1, Rules()), Method(Solver(kind), 2 * FIRST_ATTEMPT), _NEVER)
    if kind in _NARROW_FIRST:
        attempt = Attempt(workspace, solver_guide())
        attempt.start(FIRST_ATTEMPT)
        attempt.advance(FIRST_ATTEMPT, FIRST_ATTEMPT)
        _replayed(workspace, NumberedDeal(1, Rules()), attempt.line())
    if shortens:
        shorten(workspace.board, workspace.layout, solver_guide(), [DEAL], _NEVER)
