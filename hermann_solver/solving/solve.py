"""Settling one position: the search, the shortening and the referee's replay."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from threading import Event
from time import monotonic
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.errors import InputError
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records, kernel
from dealkit.system.compiling import working_seconds
from dealkit.system.notes import note
from hermann_solver.compiled.board import BOARD, pack, set_rules
from hermann_solver.compiled.dealing import lay_out_deal
from hermann_solver.compiled.lines import RefereeError, without_detours
from hermann_solver.compiled.loops import cut_loops
from hermann_solver.compiled.replay import (
    MOST_LETTERS,
    NO_WIN,
    Text,
    copy_position,
    lay_out_real_cards,
    replay,
)
from hermann_solver.evaluation.handmade import Weights
from hermann_solver.plain.moves import Move, parse_move
from hermann_solver.plain.position import Position, Rules
from hermann_solver.proof.prover import forget
from hermann_solver.proof.unpruned import Unpruned
from hermann_solver.search import EXHAUSTED, PAUSED, WON, Search
from hermann_solver.solving.best_first import BestFirst
from hermann_solver.solving.guide import for_first_attempt
from hermann_solver.solving.names import MOST_KEPT_POSITIONS, Solver
from hermann_solver.solving.narrow import search_narrowly, write_narrow_line
from hermann_solver.solving.portfolio import FIRST_ATTEMPT, Portfolio, Proof, pack_guide
from hermann_solver.solving.shortening import shorten
from hermann_solver.solving.workspace import Workspace, own_workspace

POSITIONS_BETWEEN_POLLS = 200_000
SECONDS_TO_A_NOTE = 10  # that a search is still at work; the next comes after twice as many
LONGEST_RAW_SOLUTION = 2_000  # a longer one loses its detours

_NO_NUMBER = 0  # in place of a deal's, when the workspace has a position already
_COUNTS = np.dtype([(name, np.int64) for name in ("positions", "length", "letters")])
_NO_WIN = "a solution has an illegal move, or does not pile every card"


class NumberedDeal(NamedTuple):
    number: int
    rules: Rules


class SearchResult(NamedTuple):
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

    def __post_init__(self) -> None:
        if self.solver.keeps_positions and self.budget > MOST_KEPT_POSITIONS:
            raise InputError(f"the budget of {self.solver.kind} is at most {MOST_KEPT_POSITIONS:,}")

    @property
    def first_attempts_budget(self) -> int:
        return self.budget if self.solver.searches_narrowly else 0

    @property
    def first_attempts_guide(self) -> Weights:
        return _first_attempts_guide(tuple(self.solver.guide.items()))


@lru_cache(maxsize=16)
def _first_attempts_guide(guide: tuple[tuple[str, int], ...]) -> Weights:
    """Packing it takes about as long as an easy deal does."""
    return pack_guide(for_first_attempt(dict(guide)))


class EasyWins(NamedTuple):
    """Deals in a row that the first narrow search has won, and the referee has replayed."""

    deals: range
    positions: Integers
    lengths: Integers
    seconds: NDArray[np.float64]  # their whole time, shared out by their positions


def solve(
    start: Position | NumberedDeal,
    method: Method,
    stop: Event | None = None,
    before_shortening: Callable[[SearchResult], None] | None = None,
) -> SearchResult:
    """After a `stop` the verdict may be unknown though the budget is not spent."""
    stop = stop or _NEVER
    workspace = own_workspace()
    guide = method.first_attempts_guide
    began = working_seconds()
    number = _set_up(workspace, start)
    counts = np.zeros(1, _COUNTS)
    if _win_in_a_row(workspace, number, guide, method.first_attempts_budget, counts):
        positions, length, letters = counts.item()
        line = workspace.line[:length]
        verdict = SearchResult("won", positions, length, _written(workspace.text, letters))
    else:
        verdict, line = _search_on(workspace, start, method, stop)
    if method.shortens and verdict.result == "won":
        if before_shortening:
            before_shortening(verdict)
        line = np.array(shorten(workspace.board, workspace.layout, line.tolist(), stop), np.int16)
        verdict = verdict._replace(length=len(line), moves=_replayed(workspace, start, line))
    return verdict._replace(seconds=working_seconds() - began)


def solve_in_a_row(
    deals: range, rules: Rules, method: Method, stop: Event
) -> Iterator[EasyWins | tuple[int, SearchResult]]:
    """Each stretch of easy wins, and each deal between them with its verdict, until a `stop`.

    A stretch takes one call of a kernel. No solution is shortened.
    """
    workspace = own_workspace()
    guide = method.first_attempts_guide
    budget = method.first_attempts_budget
    _set_up(workspace, NumberedDeal(deals.start, rules))
    while deals:
        began = working_seconds()
        counts = np.zeros(len(deals), _COUNTS)
        won = _win_in_a_row(workspace, deals.start, guide, budget, counts)
        if won:
            positions = counts["positions"][: won + 1]  # the attempt that failed took time too
            seconds = (working_seconds() - began) / positions.sum() * positions[:won]
            began += seconds.sum()
            yield EasyWins(deals[:won], positions[:won], counts["length"][:won], seconds)
        if won < len(deals):
            verdict, _ = _search_on(workspace, NumberedDeal(deals[won], rules), method, stop)
            if stop.is_set():
                return
            yield deals[won], verdict._replace(seconds=working_seconds() - began)
        deals = deals[won + 1 :]


_NEVER = Event()


def _search_on(
    workspace: Workspace, start: Position | NumberedDeal, method: Method, stop: Event
) -> tuple[SearchResult, Integers]:
    """The verdict and the line after a first attempt in vain, in steps that can be stopped."""
    if 0 < method.first_attempts_budget <= workspace.narrow.state["positions"]:
        return SearchResult("unknown", method.budget), workspace.line[:0]
    search = _new_search(workspace, method)
    status = PAUSED
    began = monotonic()
    seconds_to_a_note = SECONDS_TO_A_NOTE
    while status == PAUSED and not stop.is_set():
        status = search.advance(search.positions + POSITIONS_BETWEEN_POLLS, method.budget)
        if status == PAUSED and monotonic() - began > seconds_to_a_note:
            name = f"Deal {start.number}" if isinstance(start, NumberedDeal) else "A position"
            note(
                f"{name} is hard: {search.positions:,} positions so far, of {method.budget:,}."
                " Ctrl-C stops the run. A smaller budget leaves such a deal unknown and goes on."
            )
            seconds_to_a_note *= 2
    if status != WON:
        result = "lost" if status == EXHAUSTED else "unknown"
        return SearchResult(result, search.positions), workspace.line[:0]
    line = search.line()
    if len(line) > LONGEST_RAW_SOLUTION:
        line = np.array(without_detours(workspace.board, workspace.layout, line), np.int16)
    trail = np.empty(len(line) + 1, BOARD)  # a line of `unpruned` may not fit the workspace's
    line = line[: cut_loops(workspace.board, workspace.layout, line, trail)]
    return SearchResult("won", search.positions, len(line), _replayed(workspace, start, line)), line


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
def _win_in_a_row(
    workspace: Workspace, first: int, guide: Weights, budget: int, counts: Records
) -> int:
    """Make the first attempt on one deal after another, and return how many it won in a row."""
    board, layout, real, narrow, line, text, trail = workspace
    for at, count in enumerate(counts):
        if first != _NO_NUMBER:
            lay_out_deal(board, layout, first + at, line)
            lay_out_real_cards(real, first + at)
        forget(narrow.prover)
        if not budget:
            return at
        status = search_narrowly(narrow, board, layout, guide, 0, FIRST_ATTEMPT, budget)
        count["positions"] = narrow.state["positions"]
        if status != WON or count["positions"] > budget:
            return at
        length = write_narrow_line(narrow, board, layout, line)
        count["length"] = cut_loops(board, layout, line[:length], trail)
        count["letters"] = replay(real, line[: count["length"]], text)
        if count["letters"] == NO_WIN:
            raise RefereeError(_NO_WIN)
    return len(counts)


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
    proves = method.solver.kind == "portfolio"
    return Portfolio(workspace, method.solver.guide, method.seed, proves)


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
        raise RefereeError(_NO_WIN)
    return text[:letters].tobytes().decode()
