"""The built-in players. A new one needs a line in BUILT_IN, and one in descriptions.py."""

import json
import tomllib
from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import NamedTuple

import numpy as np

from dealkit.errors import InputError
from dealkit.files.text import read_overrides
from dealkit.jit.kernel import Integers, inline, kernel
from dealkit.jit.splitmix import draw_below
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.column import height_of, length_of, top_run, without_top_run
from hermann_solver.compiled.moves import (
    DEAL,
    MOST_MOVES,
    PILE,
    Move,
    count_of,
    legal_moves,
    source_of,
    target_of,
    uncovers_a_wanted_card,
)
from hermann_solver.evaluation.handmade import pack_weights
from hermann_solver.players.networks import checked_contents, networks_of
from hermann_solver.players.planner.planner import Planner
from hermann_solver.players.points import FRAME, write_next_moves

# It gets the board and a random state, and returns its next moves, or none to resign. Only the last
# of them can turn a card.
Chooser = Callable[[Board, int], list[Move]]


DEFAULT_POINTS = tomllib.loads(Path(__file__).with_name("points.toml").read_text(encoding="utf-8"))
MOST_STEPS_AHEAD = 6


class ChooserInputs(NamedTuple):
    """All that a player is given for one game."""

    seen: Layout  # a player has this view, and never the true layout
    contents: bytes  # of the user's file, if there is one
    effort: int
    stop: Event | None


class BuiltInPlayer(NamedTuple):
    new_chooser: Callable[[ChooserInputs], Chooser]
    takes_effort: bool = False
    takes_seed: bool = False  # whether its moves depend on the random state
    read_file: Callable[[Path], bytes] | None = None  # checks the FILE of NAME:FILE


def _random(inputs: ChooserInputs) -> Chooser:
    moves = np.empty(MOST_MOVES, np.int16)

    def choose(board: Board, random_state: int) -> list[Move]:
        return _as_line(random_move(board, inputs.seen, moves, np.uint64(random_state)))

    return choose


def _greedy(inputs: ChooserInputs) -> Chooser:
    moves = np.empty(MOST_MOVES, np.int16)

    def choose(board: Board, random_state: int) -> list[Move]:
        return _as_line(greedy_move(board, inputs.seen, moves))

    return choose


def _points(inputs: ChooserInputs) -> Chooser:
    points = pack_weights(json.loads(inputs.contents) if inputs.contents else DEFAULT_POINTS)
    path = np.empty(MOST_STEPS_AHEAD + 1, FRAME)
    line = np.empty(MOST_MOVES, np.int16)

    def choose(board: Board, random_state: int) -> list[Move]:
        length = write_next_moves(board, inputs.seen, points, path, line)
        moves: list[Move] = line[:length].tolist()
        return moves

    return choose


def _read_points(file: Path) -> bytes:
    points = read_overrides(file, DEFAULT_POINTS, range(-1000, 1001))
    if not 1 <= points["steps"] <= MOST_STEPS_AHEAD:
        raise InputError(f"{file}: steps must be from 1 to {MOST_STEPS_AHEAD}")
    return json.dumps(points).encode()


def _planner(inputs: ChooserInputs) -> Chooser:
    return _expert(inputs._replace(effort=0))


def _expert(inputs: ChooserInputs) -> Chooser:
    planner = Planner(networks_of(inputs.contents), inputs.seen, inputs.stop)

    def choose(board: Board, random_state: int) -> list[Move]:
        return planner.next_line(board, inputs.effort, random_state)

    return choose


BUILT_IN = {
    "random": BuiltInPlayer(_random, takes_seed=True),
    "greedy": BuiltInPlayer(_greedy),
    "points": BuiltInPlayer(_points, read_file=_read_points),
    "planner": BuiltInPlayer(_planner, read_file=checked_contents),
    "expert": BuiltInPlayer(
        _expert, takes_effort=True, takes_seed=True, read_file=checked_contents
    ),
}


def _as_line(move: Move) -> list[Move]:
    return [] if move == RESIGN else [move]


RESIGN = -1

# Greedy's score for each kind of move. It never makes a pointless one, so it never loops.
POINTLESS, DEALING, FILLING, UNCOVERING, JOINING, PILING = range(0, 6000, 1000)


@kernel
def random_move(board: Board, seen: Layout, moves: Integers, random_state: np.uint64) -> Move:
    count = legal_moves(board, seen, moves)
    return int(moves[draw_below(random_state, count)]) if count else RESIGN


@kernel
def greedy_move(board: Board, seen: Layout, moves: Integers) -> Move:
    """The traditional advice: clear the small columns first, and prize the empty ones."""
    best, best_score = RESIGN, POINTLESS
    for move in moves[: legal_moves(board, seen, moves)]:
        score = _kind(board, seen, move)
        if move != DEAL:
            score -= height_of(board["columns"][source_of(move)])
        if score > best_score:
            best, best_score = move, score
    return best


@inline
def _kind(board: Board, seen: Layout, move: Move) -> int:
    if move == DEAL:
        return DEALING
    if target_of(move) == PILE:
        return PILING
    column = board["columns"][source_of(move)]
    run = top_run(column)
    if count_of(move) < length_of(run):
        return UNCOVERING if uncovers_a_wanted_card(board, seen, move) else POINTLESS
    if board["columns"][target_of(move)]:
        return JOINING
    return FILLING if without_top_run(column) else POINTLESS
