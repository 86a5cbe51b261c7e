"""A user's own player, in ordinary Python, and the plain referee that it plays under."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from random import Random
from threading import Event
from types import ModuleType
from typing import Any

from dealkit.errors import InputError
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move, parse_move
from hermann_solver.plain.position import Position
from hermann_solver.players.names import LONGEST_GAME, Player


def fingerprint(player: Player) -> str:
    return sha256(player.code.encode()).hexdigest()[:16]


def load_class(player: Player) -> Callable[[], Any]:
    assert player.file
    module = ModuleType(f"player_{fingerprint(player)}")
    module.__file__ = str(player.file)
    sys.modules[module.__name__] = module  # dataclasses look for it there
    sys.path.append(str(player.file.resolve().parent))  # for the modules beside it
    with _blaming(player, f"{player.name} cannot be loaded"):
        exec(compile(player.code, player.file, "exec"), module.__dict__)
    class_name = player.name.rpartition(":")[2]
    player_class: Any = getattr(module, class_name, None)
    if not hasattr(player_class, "choose"):
        raise InputError(f"{player.file} has no class {class_name} with a method choose")
    return player_class  # type: ignore[no-any-return]


def play_game(
    player: Player, player_class: Callable[[], Any], start: Position, luck: int, stop: Event
) -> list[Move]:
    """The moves of one game, which ends when the player resigns or repeats a position."""
    position, earlier = start.copy(), set()
    line: list[Move] = []
    with _blaming(player, "before move 1"):
        bot = player_class()
        if not hasattr(bot, "rng"):
            with suppress(AttributeError):  # a frozen class does without
                bot.rng = Random(luck)
    while (state := _state(position)) not in earlier and not stop.is_set():
        earlier.add(state)
        legal = engine.legal_moves(position)
        if not legal:
            break
        place = f"move {len(line) + 1}"
        if len(line) == LONGEST_GAME:
            raise InputError(f"{place}: the game does not end; return None to resign")
        with _blaming(player, place):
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


@contextmanager
def _blaming(player: Player, place: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(player.file)]
        where = f" in line {lines[-1]}" if lines else ""
        raise InputError(f"{place}: {type(error).__name__}{where}: {error}") from None
