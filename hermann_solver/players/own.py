"""The plain referee that a user's own player plays under."""

from threading import Event

from dealkit.errors import InputError
from dealkit.files.scripts import Script, blaming, new_bot
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move, parse_move
from hermann_solver.plain.position import Position
from hermann_solver.players.names import LONGEST_GAME


def play_game(script: Script, start: Position, random_state: int, stop: Event) -> list[Move]:
    """The moves of one game, which ends when the player resigns or repeats a position."""
    position, earlier = start.copy(), set()
    line: list[Move] = []
    bot = new_bot(script, random_state)
    while (state := _state(position)) not in earlier and not stop.is_set():
        earlier.add(state)
        legal = engine.legal_moves(position)
        if not legal:
            break
        place = f"move {len(line) + 1}"
        if len(line) == LONGEST_GAME:
            raise InputError(f"{place}: the game does not end; return None to resign")
        with blaming(script, place):
            answer = bot.choose(position.as_seen(), [str(move) for move in legal])
        if answer is None:
            break
        try:
            line.append(parse_move(str(answer)))
            engine.play(position, line[-1])
        except InputError as error:
            raise InputError(f"{place}, {answer!r}, is illegal: {error}") from None
    return line


def _state(position: Position) -> tuple[object, ...]:
    columns = ((len(column.down), *column.up) for column in position.columns)
    return len(position.stock), *columns
