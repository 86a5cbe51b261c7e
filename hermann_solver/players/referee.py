"""The referee of a game with cards hidden, move by move. whole_games.py is its compiled form.

A game ends when it is won, or when the player resigns or repeats a position. Suits play no part
in Hermann, so two positions that differ only in cards of the same rank and colour are the same.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from threading import Event
from typing import NamedTuple

import numpy as np

from dealkit.bots.scripts import blamed
from dealkit.bots.sources import Source
from dealkit.errors import IllegalMoveError, InputError
from dealkit.jit.arrays import Integers
from dealkit.system.threads import Stop
from hermann_solver.compiled import moves as packed
from hermann_solver.compiled.board import CODES
from hermann_solver.compiled.lines import RefereeError, replayed
from hermann_solver.game import Game
from hermann_solver.plain import engine
from hermann_solver.plain.moves import PILE, Move, Shift, parse_move
from hermann_solver.plain.position import Column, Position
from hermann_solver.plain.words import cards_moved
from hermann_solver.players.built_in import play_position
from hermann_solver.players.called import forget_plans
from hermann_solver.players.limits import LONGEST_GAME
from hermann_solver.players.names import Player

# It stands between the true position and a player, to whom it shows only a view. It yields the
# player's moves, and stops to resign. Each move is made in the position before the next is due.
MoveSource = Callable[[Position], Iterator[Move]]


class PlayedGame(NamedTuple):
    line: list[Move]
    end: Position


def play_built_in(
    player: Player, start: Position, effort: int = 1, random_state: int = 0
) -> PlayedGame:
    games = play_position(player, effort, start, random_state, Stop())
    return PlayedGame(*replayed(start, games.last_line.tolist()))


def play_bot(
    script: Source, start: Position, random_state: int, stop: Event | None = None
) -> PlayedGame:
    """A game of a user's bot. Raises InputError if it fails or makes an illegal move."""
    return play_game(partial(bot_moves, script, random_state), start, stop)


def play_game(move_source: MoveSource, start: Position, stop: Event | None = None) -> PlayedGame:
    """The game up to its end, or until `stop` is set. Raises InputError if it is too long."""
    position = start.copy()
    history = _History(start)
    line: list[Move] = []
    moves = move_source(position)
    while not (position.is_won or history.is_repeated or (stop and stop.is_set())):
        move = next(moves, None)
        if move is None:
            break
        if len(line) == LONGEST_GAME:
            raise InputError(f"move {len(line) + 1}: the game does not end; return None to resign")
        try:
            engine.play(position, move)
        except IllegalMoveError as error:  # a bot's own mistakes never get past `bot_moves`
            raise RefereeError(f"a player made an illegal move: {error}") from error
        line.append(move)
        history.add(position, move)
    return PlayedGame(line, position)


def packed_line(start: Position, line: Sequence[Move]) -> Integers:
    position = start.copy()
    moves = []
    for move in line:
        if isinstance(move, Shift):
            moves.append(packed.make_move(move.source, move.target, cards_moved(position, move)))
        else:
            moves.append(packed.DEAL)
        engine.play(position, move)
    return np.array(moves, np.int16)


class _History:
    """The positions since the last deal, which no move can undo."""

    def __init__(self, start: Position) -> None:
        self._columns = [_without_suits(column) for column in start.columns]
        self._seen = {tuple(self._columns)}
        self.is_repeated = False

    def add(self, position: Position, move: Move) -> None:
        """Note the position that `move` has led to. For speed, only changed columns are read."""
        if isinstance(move, Shift):
            self._columns[move.source] = _without_suits(position.columns[move.source])
            if move.target != PILE:
                self._columns[move.target] = _without_suits(position.columns[move.target])
        else:
            self._columns = [_without_suits(column) for column in position.columns]
            self._seen.clear()
        columns = tuple(self._columns)
        self.is_repeated = columns in self._seen
        self._seen.add(columns)


def _without_suits(column: Column) -> bytes:
    return bytes([len(column.down), *map(CODES.__getitem__, column.up)])


def bot_moves(source: Source, random_state: int, position: Position) -> Iterator[Move]:
    """The bot's moves, until it resigns or has none. The caller makes each one in `position`.

    Raises InputError, with the move's number, if the bot fails or its answer is no legal move.
    """
    forget_plans()
    bot = source.new_bot(random_state)
    game = Game(position)
    for number in count(1):
        legal = game.legal()
        if not legal:
            return
        try:
            answer = bot.choose(position.as_seen(), legal)
        except (Exception, SystemExit) as error:
            raise blamed(error, source.code_file, f"move {number}") from error
        if answer is None:
            return
        try:
            move = parse_move(str(answer))
            if reason := engine.refusal(position, move):
                raise InputError(reason)
        except InputError as error:
            raise InputError(f"move {number}, {answer!r}, is illegal: {error}") from None
        game = game.play(str(move))
        yield move
