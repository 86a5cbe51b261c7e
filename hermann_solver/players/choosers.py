"""A function for each built-in player, which makes it ready for one game."""

import json
from collections.abc import Callable
from threading import Event
from typing import NamedTuple

import numpy as np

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
from hermann_solver.players.names import DEFAULT_POINTS, MOST_STEPS_AHEAD, Player
from hermann_solver.players.networks import networks_of
from hermann_solver.players.planner.planner import Planner
from hermann_solver.players.points import FRAME, write_next_moves

# It gets the board and a random state, and returns its next moves, or none to resign. Only the last
# of them can turn a card.
Chooser = Callable[[Board, int], list[Move]]


class Seat(NamedTuple):
    player: Player
    effort: int
    seen: Layout  # a player has this view, and never the true layout
    stop: Event | None


def random(seat: Seat) -> Chooser:
    moves = np.empty(MOST_MOVES, np.int16)
    return lambda board, state: _as_line(random_move(board, seat.seen, moves, np.uint64(state)))


def greedy(seat: Seat) -> Chooser:
    moves = np.empty(MOST_MOVES, np.int16)
    return lambda board, _: _as_line(greedy_move(board, seat.seen, moves))


def points(seat: Seat) -> Chooser:
    counted = pack_weights(json.loads(seat.player.contents or "{}") or DEFAULT_POINTS)
    path, line = np.empty(MOST_STEPS_AHEAD + 1, FRAME), np.empty(MOST_MOVES, np.int16)
    return lambda board, _: line[: write_next_moves(board, seat.seen, counted, path, line)].tolist()


def planner(seat: Seat) -> Chooser:
    return expert(seat._replace(effort=0))


def expert(seat: Seat) -> Chooser:
    player = Planner(networks_of(seat.player.contents), seat.seen, seat.stop)
    return lambda board, state: player.next_line(board, seat.effort, state)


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
