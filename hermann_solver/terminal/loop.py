"""The loop that runs a game's dialogue at the terminal."""

import os

import click

from dealkit.errors import InputError
from dealkit.files.drafts import write_whole
from hermann_solver.terminal.dialogue import Ask, Confirm, Dialogue, Exists, Request, Say, Write


def run_in_terminal(dialogue: Dialogue[None]) -> None:
    """Answer its requests until it ends, or the input does."""
    try:
        request = next(dialogue)
        while True:
            try:
                answer = _answer(request)
            except InputError as error:
                request = dialogue.throw(error)
            else:
                request = dialogue.send(answer)
    except StopIteration:
        return
    except click.Abort as abort:
        if not isinstance(abort.__context__, EOFError):  # the end of input is no interruption
            raise


def _answer(request: Request) -> object:
    match request:
        case Say(text):
            click.echo(text)
        case Ask(question):
            return click.prompt(question)
        case Confirm(question, default):
            return click.confirm(question, default)
        case Exists(path):
            return os.path.lexists(path)
        case Write(path, text):
            write_whole(path, text)
    return None
