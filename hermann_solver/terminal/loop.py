"""Running a game at the terminal, so that it is never lost."""

import signal
from contextlib import suppress

from dealkit.cli.program import enable_line_editing
from dealkit.console import EndOfInput
from dealkit.system.signals import handling, stop_signals
from hermann_solver.terminal.game import TerminalGame


def run_in_terminal(game: TerminalGame) -> None:
    """However the game ends, by Ctrl-C or a closed terminal too, it is saved."""
    enable_line_editing()
    try:
        with handling(stop_signals(), signal.default_int_handler), suppress(EndOfInput):
            game.run()
    finally:
        with handling(stop_signals(), signal.SIG_IGN):
            game.screen.drop_messages()  # they belong to a question that will not come
            game.prompts.keep()
            game.screen.show()
