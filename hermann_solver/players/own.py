"""Asking a user's own bot for its moves."""

from collections.abc import Iterator
from itertools import count

from dealkit.errors import InputError
from dealkit.files.bots import Source
from dealkit.files.scripts import blamed
from hermann_solver.game import Game
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move, parse_move
from hermann_solver.plain.position import Position
from hermann_solver.players.called import forget_plans


def bot_moves(source: Source, random_state: int, position: Position) -> Iterator[Move]:
    """The bot's moves, until it resigns or has none. The caller makes each one in `position`.

    Raises InputError, with the move's number, if the bot fails or its answer is no legal move.
    """
    forget_plans()
    bot, game = source.new_bot(random_state), Game(position)
    for number in count(1):
        if not (legal := game.legal()):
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
