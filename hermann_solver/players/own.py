"""Asking a user's own bot for its moves."""

from collections.abc import Iterator
from itertools import count

from dealkit.errors import InputError
from dealkit.files.scripts import Script, blaming, new_bot
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move, parse_move
from hermann_solver.plain.position import Position


def bot_moves(script: Script, random_state: int, position: Position) -> Iterator[Move]:
    """The bot's moves, until it resigns or has none. The caller makes each one in `position`.

    Raises InputError, with the move's number, if the bot fails or its answer is no legal move.
    """
    bot = new_bot(script, random_state)
    for number in count(1):
        legal = [str(move) for move in engine.legal_moves(position)]
        if not legal:
            return
        with blaming(script, f"move {number}"):
            answer = bot.choose(position.as_seen(), legal)
        if answer is None:
            return
        try:
            move = parse_move(str(answer))
            if reason := engine.refusal(position, move):
                raise InputError(reason)
        except InputError as error:
            raise InputError(f"move {number}, {answer!r}, is illegal: {error}") from None
        yield move
