"""The built-in players. A new one needs a line in BUILT_IN, and one in descriptions.py."""

import json
import tomllib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dealkit.errors import InputError
from dealkit.files.text import Overrides, read_overrides
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records, inline, kernel
from dealkit.jit.splitmix import draw_below
from dealkit.system.threads import Stop
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.column import height_of, length_of, top_run, without_top_run
from hermann_solver.compiled.moves import (
    DEAL,
    PILE,
    PackedMove,
    count_of,
    legal_moves,
    source_of,
    target_of,
    uncovers_a_wanted_card,
)
from hermann_solver.evaluation.handmade import Weights, pack_weights
from hermann_solver.players.networks import checked_contents, networks_of
from hermann_solver.players.planner.player import (
    PlannersMemory,
    new_planners_memory,
    planners_games,
    write_best_plan,
)
from hermann_solver.players.points import FRAME, write_next_moves
from hermann_solver.players.whole_games import PlayGames, WriteMoves, games_of

DEFAULT_POINTS = tomllib.loads(Path(__file__).with_name("points.toml").read_text(encoding="utf-8"))
MOST_STEPS_AHEAD = 6


class ChooserInputs(NamedTuple):
    """All that a player's memory is made from."""

    seen: Layout  # a player has this view, and never the true layout
    contents: bytes  # of the user's file, if there is one
    effort: int
    stop: Stop


class BuiltInPlayer(NamedTuple):
    write_moves: WriteMoves
    play_games: PlayGames  # `games_of` it
    new_memory: Callable[[ChooserInputs], Any] = lambda _: None
    read_file: Callable[[Path], bytes] | None = None  # checks the FILE of NAME:FILE
    read_numbers: Callable[[Overrides], bytes] | None = None  # and those in place of a FILE.toml
    is_quick: bool = True  # so that it plays many games in one go, all with the same memory


@kernel
def _random(board: Board, seen: Layout, _: None, random_state: np.uint64, moves: Integers) -> int:
    count = legal_moves(board, seen, moves)
    if count:
        moves[0] = moves[draw_below(random_state, count)]
    return min(count, 1)


# Greedy's score for each kind of move. It never makes a pointless one, so it never loops.
POINTLESS, DEALING, FILLING, UNCOVERING, JOINING, PILING = range(0, 6000, 1000)


@kernel
def _greedy(board: Board, seen: Layout, _: None, random_state: np.uint64, moves: Integers) -> int:
    """The traditional advice: clear the small columns first, and prize the empty ones."""
    best_score = POINTLESS
    for move in moves[: legal_moves(board, seen, moves)]:
        score = _kind(board, seen, move)
        if move != DEAL:
            score -= height_of(board["columns"][source_of(move)])
        if score > best_score:
            moves[0], best_score = move, score
    return int(best_score > POINTLESS)


@inline
def _kind(board: Board, seen: Layout, move: PackedMove) -> int:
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


class _PointsMemory(NamedTuple):
    points: Weights
    path: Records


@kernel
def _points(
    board: Board, seen: Layout, memory: _PointsMemory, random_state: np.uint64, moves: Integers
) -> int:
    return write_next_moves(board, seen, memory.points, memory.path, moves)


def _memory_for_points(inputs: ChooserInputs) -> _PointsMemory:
    return _PointsMemory(_packed_points(inputs.contents), np.empty(MOST_STEPS_AHEAD + 1, FRAME))


@lru_cache(maxsize=16)
def _packed_points(contents: bytes) -> Weights:
    return pack_weights(json.loads(contents) if contents else DEFAULT_POINTS)


def _read_points(source: Overrides) -> bytes:
    points = read_overrides(source, DEFAULT_POINTS, range(-1000, 1001))
    if not 1 <= points["steps"] <= MOST_STEPS_AHEAD:
        raise InputError(f"{source}: steps must be from 1 to {MOST_STEPS_AHEAD}")
    return json.dumps(points).encode()


def _memory_for_the_planner(inputs: ChooserInputs) -> PlannersMemory:
    return _memory_for_the_expert(inputs._replace(effort=0))


def _memory_for_the_expert(inputs: ChooserInputs) -> PlannersMemory:
    networks = networks_of(inputs.contents)
    return new_planners_memory(networks, inputs.seen, inputs.effort, inputs.stop)


BUILT_IN = {
    "random": BuiltInPlayer(_random, games_of(_random)),
    "greedy": BuiltInPlayer(_greedy, games_of(_greedy)),
    "points": BuiltInPlayer(
        _points, games_of(_points), _memory_for_points, _read_points, _read_points
    ),
    "planner": BuiltInPlayer(
        write_best_plan, planners_games, _memory_for_the_planner, checked_contents, is_quick=False
    ),
    "expert": BuiltInPlayer(
        write_best_plan, planners_games, _memory_for_the_expert, checked_contents, is_quick=False
    ),
}
