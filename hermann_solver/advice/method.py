"""The method of points, spelt out: the lines that the player `points` tries, best first."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Records, kernel
from hermann_solver.compiled.board import Board, Layout, pack
from hermann_solver.compiled.lines import replayed, unpack_move
from hermann_solver.evaluation.handmade import Weights, pack_weights
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position
from hermann_solver.players.choosers import DEFAULT_POINTS
from hermann_solver.players.points import (
    ALL_TRIED,
    DEALING,
    FRAME,
    Terms,
    first_line,
    next_line,
    rank_of,
    step_at,
    terms_of,
    write_step,
)
from hermann_solver.pool.states import pool_key
from hermann_solver.proof.prover import LONGEST_LINE

# The terms that count, each with its points.
WORTH: dict[str, int] = {
    name: DEFAULT_POINTS[name] for name in Terms._fields if DEFAULT_POINTS[name]
}
_NOT_BEGUN = ALL_TRIED - 1


class Line(NamedTuple):
    steps: list[list[Move]]  # each with the shifting that it needs
    counts: dict[str, int]  # of each term
    points: int

    @property
    def moves(self) -> list[Move]:
        return [move for step in self.steps for move in step]

    @property
    def terms(self) -> dict[str, int]:
        """What each adds to the points."""
        return {name: count * WORTH[name] for name, count in self.counts.items()}


class _Tried(NamedTuple):
    path: Records  # up to the line's end
    terms: Terms
    rank: tuple[int, int]
    key: tuple[np.uint64, np.uint64]  # of the state at its end


def best_lines(position: Position, most: int) -> list[Line]:
    """From the cards in sight. Of lines that lead to the same table, only the best is given."""
    view = position.as_seen()
    board, seen = pack(view)
    by_end: dict[tuple[np.uint64, np.uint64], _Tried] = {}
    for tried in sorted(_every_line(board, seen), key=lambda tried: tried.rank, reverse=True):
        by_end.setdefault(tried.key, tried)
    return [_on_real_cards(view, tried) for tried in islice(by_end.values(), most)]


def _every_line(board: Board, seen: Layout) -> Iterator[_Tried]:
    points = pack_weights(DEFAULT_POINTS)
    path = np.zeros(DEFAULT_POINTS["steps"] + 1, FRAME)
    length = _NOT_BEGUN
    while True:
        length, terms, rank, key = _try_next(path, length, board, seen, points)
        if length == ALL_TRIED:
            return
        yield _Tried(path[: length + 1].copy(), terms, rank, key)


@kernel
def _try_next(
    path: Records, length: int, board: Board, seen: Layout, points: Weights
) -> tuple[int, Terms, tuple[int, int], tuple[np.uint64, np.uint64]]:
    """One kernel for all of it, as each that Python calls is compiled by itself."""
    if length == _NOT_BEGUN:
        length = first_line(path, board, seen, points)
    else:
        length = next_line(path, length, seen, points)
    end = max(length, 0)
    terms = terms_of(path, end, seen)
    return length, terms, rank_of(terms, end, points), pool_key(path[end]["pool"])


def _on_real_cards(view: Position, tried: _Tried) -> Line:
    board, seen = pack(view)
    written = np.empty(LONGEST_LINE, np.int16)
    steps: list[list[Move]] = []
    position = view
    pool_steps = [step_at(tried.path, place) for place in range(len(tried.path) - 1)]
    for frame, step in zip(tried.path, pool_steps or [DEALING], strict=False):
        if steps:  # only now, since a line's last move may turn a card that is not known
            position = engine.replay(position, steps[-1][-1:])
        *shifts, last = written[: write_step(board, seen, frame["pool"], step, written)].tolist()
        moves, position = replayed(position, shifts)
        steps.append([*moves, unpack_move(position, last)])
    counts = {name: getattr(tried.terms, name) for name in WORTH}
    return Line(steps, counts, points=tried.rank[0])
