"""The loop that runs a game's dialogue at the terminal."""

import os
import shutil
import signal

import click

from dealkit.cli.colours import coloured
from dealkit.cli.program import enable_line_editing
from dealkit.errors import InputError
from dealkit.files.drafts import write_whole
from dealkit.system.signals import handling, stop_signals
from hermann_solver.plain.position import Position
from hermann_solver.terminal.game import Game
from hermann_solver.terminal.prompts import Ask, Dialogue, Exists, Request, Say, Write
from hermann_solver.terminal.screen import screenful


def run_in_terminal(game: Game) -> None:
    """However the game ends, by Ctrl-C or a closed terminal too, it is not lost."""
    enable_line_editing()
    try:
        with handling(stop_signals(), signal.default_int_handler):
            _run(game.dialogue())
    finally:
        with handling(stop_signals(), signal.SIG_IGN):
            _run(game.prompts.keep())


def _run(dialogue: Dialogue[None]) -> None:
    """Answer its requests until it ends, or the input does."""
    said: list[Say] = []  # held back, as the board gets the rows that these leave
    try:
        request = next(dialogue)
        while True:
            try:
                answer = _answer(request, said)
            except InputError as error:
                request = dialogue.throw(error)
            else:
                request = dialogue.send(answer)
    except StopIteration:
        _show(said, None)
    except click.Abort as abort:
        if not isinstance(abort.__context__, EOFError):  # the end of input is no interruption
            raise


def _answer(request: Request, said: list[Say]) -> object:
    match request:
        case Say():
            said.append(request)
        case Ask(question, position):
            _show(said, position)
            return click.prompt(question, default="", show_default=False)
        case Exists(path):
            return os.path.lexists(path)
        case Write(path, text):
            write_whole(path, text)
    return None


def _show(said: list[Say], position: Position | None) -> None:
    for line in screenful(said, position, *shutil.get_terminal_size()):
        click.echo(coloured(line))
    said.clear()
