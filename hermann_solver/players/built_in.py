"""Asking any built-in player for its moves."""

from collections.abc import Iterator
from itertools import count
from threading import Event

from dealkit.jit.splitmix import GOLDEN
from hermann_solver.compiled import moves as packed
from hermann_solver.compiled.board import pack
from hermann_solver.compiled.lines import unpack_move
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position
from hermann_solver.players.choosers import BUILT_IN, ChooserInputs
from hermann_solver.players.names import Player
from hermann_solver.players.view import count_unseen


def built_in_moves(
    player: Player, effort: int, random_state: int, position: Position, stop: Event | None = None
) -> Iterator[Move]:
    """The player's moves, until it resigns. The caller makes each one in `position`."""
    board, layout = pack(position)
    _, seen = pack(position.as_seen())
    inputs = ChooserInputs(seen, player.contents, player.effort or effort, stop)
    choose = BUILT_IN[player.kind].new_chooser(inputs)
    for decision in count(1):
        count_unseen(board, layout, seen)
        line = choose(board, (random_state + decision * int(GOLDEN)) % 2**64)
        if not line:
            return
        for move in line:
            packed.play(board, layout, move)
            yield unpack_move(position, move)
