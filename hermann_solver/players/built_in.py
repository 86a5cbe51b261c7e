"""Asking any built-in player for its moves."""

from collections.abc import Callable, Iterator
from itertools import count
from threading import Event

import numpy as np

from dealkit.jit.splitmix import GOLDEN
from hermann_solver.compiled import moves as packed
from hermann_solver.compiled.board import Board, Layout, pack
from hermann_solver.compiled.lines import unpack_move
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position
from hermann_solver.players.names import Player
from hermann_solver.players.networks import networks_of
from hermann_solver.players.planner.planner import Thinker
from hermann_solver.players.planner.race import EXPERT, PLANNER, PLANNER_SAMPLES
from hermann_solver.players.simple import RESIGN, greedy_move, random_move
from hermann_solver.players.view import count_unseen

# It gets the board and a random state, and returns its next moves, or none to resign. Only the last
# of them can turn a card.
Chooser = Callable[[Board, int], list[packed.Move]]


def built_in_moves(
    player: Player, effort: int, random_state: int, position: Position, stop: Event | None = None
) -> Iterator[Move]:
    """The player's moves, until it resigns. The caller makes each one in `position`."""
    (board, layout), (_, seen) = pack(position), pack(position.as_seen())
    choose = _chooser(player, effort, seen, stop)
    for decision in count(1):
        count_unseen(board, layout, seen)
        line = choose(board, (random_state + decision * int(GOLDEN)) % 2**64)
        if not line:
            return
        for move in line:
            packed.play(board, layout, move)
            yield unpack_move(position, move)


def _chooser(player: Player, effort: int, seen: Layout, stop: Event | None) -> Chooser:
    """A player has the view `seen`, and never the true layout."""
    if player.kind in ("planner", "expert"):
        thinker = Thinker(networks_of(player.network), seen, stop)
        if player.kind == "planner":  # its samples are fixed, so that it needs no seed
            return lambda board, _: thinker.next_line(board, PLANNER, PLANNER_SAMPLES, 0)
        return lambda board, random_state: thinker.next_line(board, EXPERT, effort, random_state)
    buffer = np.empty(packed.MOST_MOVES, np.int16)

    def one_move(board: Board, random_state: int) -> list[packed.Move]:
        if player.kind == "random":
            move = random_move(board, seen, buffer, np.uint64(random_state))
        else:
            move = greedy_move(board, seen, buffer)
        return [] if move == RESIGN else [move]

    return one_move
