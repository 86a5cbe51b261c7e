"""The compiled referee. It alone has the true layout, and hands the player a view."""

from threading import Event
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, Record, Records, inline, kernel, new_record
from dealkit.jit.splitmix import GOLDEN
from hermann_solver.compiled.board import BOARD, CARDS, Board, Layout, pack
from hermann_solver.compiled.lines import replayed
from hermann_solver.compiled.moves import Move, play
from hermann_solver.plain import moves as plain
from hermann_solver.plain.position import COLUMNS, Position
from hermann_solver.players.built_in import BuiltInPlayer, choose, new_player
from hermann_solver.players.guide import player_guide
from hermann_solver.players.names import BUILT_IN, LONGEST_GAME
from hermann_solver.players.view import count_unseen

DECISIONS_BETWEEN_POLLS = 1
PROGRESS = np.dtype([("moves", np.int64), ("decisions", np.int64)])


class Game(NamedTuple):
    layout: Layout
    seen: Layout
    boards: Records  # before each move, and after the last
    moves: Integers
    progress: Record

    @property
    def line(self) -> list[Move]:
        return [int(move) for move in self.moves[: self.progress["moves"]]]


def new_game(board: Board, layout: Layout, seen: Layout) -> Game:
    boards = np.empty(LONGEST_GAME + 1, BOARD)
    boards[0] = board
    return Game(layout, seen, boards, np.empty(LONGEST_GAME, np.int16), new_record(PROGRESS))


def play_built_in(
    name: str,
    position: Position,
    effort: int = 1,
    random_state: int = 0,
    stop: Event | None = None,
    positions: int | None = None,
) -> tuple[list[plain.Move], Position]:
    seen = pack(position.as_seen())[1]
    game = new_game(*pack(position), seen)
    player = new_player(BUILT_IN.index(name), player_guide(), seen, effort, positions)
    while not play_on(game, player, np.uint64(random_state), DECISIONS_BETWEEN_POLLS):
        if stop and stop.is_set():
            break
    return replayed(position, game.line)


@kernel
def play_on(game: Game, player: BuiltInPlayer, random_state: np.uint64, decisions: int) -> bool:
    """Let the player make some more decisions, and tell whether the game is over."""
    progress = game.progress
    for _ in range(decisions):
        board = game.boards[progress["moves"]]
        if board["piled"] == CARDS:
            return True
        count_unseen(board, game.layout, game.seen)
        progress["decisions"] += 1
        count = choose(
            player, board, game.seen, random_state + np.uint64(progress["decisions"]) * GOLDEN
        )
        if count == 0:
            return True
        for move in player.line[:count]:
            _make(game, move)
            if progress["moves"] == LONGEST_GAME or _is_repeated(game.boards, progress["moves"]):
                return True
    return False


@inline
def _make(game: Game, move: Move) -> None:
    number = game.progress["moves"]
    game.moves[number], game.boards[number + 1] = move, game.boards[number]
    play(game.boards[number + 1], game.layout, move)
    game.progress["moves"] += 1


@inline
def _is_repeated(boards: Records, last: int) -> bool:
    now = boards[last]
    for earlier in range(last - 1, -1, -1):
        then = boards[earlier]
        if then["piled"] != now["piled"] or then["stage"] != now["stage"]:
            return False
        differences = 0
        for index in range(COLUMNS):
            differences |= then["columns"][index] ^ now["columns"][index]
        if not differences:
            return True
    return False
