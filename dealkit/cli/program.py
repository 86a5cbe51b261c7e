"""A command group that turns every mistake of its user into one line and an exit status."""

import codecs
import inspect
import io
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click
import cloup

from dealkit import __version__
from dealkit.cards import SUIT_SYMBOLS
from dealkit.cli.collector import collect_seldom
from dealkit.cli.completion import how_to_complete
from dealkit.cli.help import write_commands
from dealkit.errors import InputError, InterruptedRunError
from dealkit.spelling import as_a_command
from dealkit.system.memory import HEADROOM, available_memory
from dealkit.system.notes import note
from dealkit.system.threads import SECONDS_BETWEEN_POLLS

INTERRUPTED = 130
CLOSED_PIPE = 141  # as a shell reports SIGPIPE

_STAND_INS = {symbol: suit for suit, symbols in SUIT_SYMBOLS.items() for symbol in symbols}
_STAND_INS |= {"…": "...", "¢": "c", "±": "+/-"}
_STAND_INS |= dict.fromkeys("▏▎▍", " ") | dict.fromkeys("▌▋▊▉█", "#")


class TranslatedError(InputError):
    """An error in another language, with that language's word for "Error"."""

    def __init__(self, heading: str, message: str) -> None:
        super().__init__(message)
        self.heading = heading


class Program(cloup.Group):
    def __init__(
        self, *args: Any, examples: Sequence[str] = (), is_installed: bool = False, **kwargs: Any
    ) -> None:
        """A shell can complete only a program that is installed under its name."""
        super().__init__(*args, **kwargs)
        self.examples = examples
        self.is_installed = is_installed
        for command in self.commands.values():  # click would cut a long summary off
            command.short_help = inspect.cleandoc(command.help or "").partition("\n\n")[0]

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_commands(formatter, "Examples", self.examples)
        if self.is_installed:
            heading = "To have the Tab key complete what you type, add a line to your shell's file"
            write_commands(formatter, heading, how_to_complete(str(self.name)))

    def handle_bad_command_name(
        self, bad_name: str, valid_names: list[str], error: click.UsageError
    ) -> click.UsageError:
        return error  # cloup would add suggestions, on several lines or after click's own

    def main(self, *args: Any, **kwargs: Any) -> NoReturn:
        collect_seldom()
        _open_closed_streams()
        codecs.register_error("stand-ins", _stand_ins)
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="stand-ins")
        with _leaving_at_a_closed_pipe(), as_a_command():
            self._main(*args, **kwargs)

    # Click itself would end these two with status 1 at a closed pipe.

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _leaving_at_a_closed_pipe():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        with _leaving_at_a_closed_pipe():
            return super().invoke(ctx)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(command, rest)
        return name, command, rest

    def _main(self, *args: Any, **kwargs: Any) -> NoReturn:
        kwargs["standalone_mode"] = False
        try:
            sys.exit(super().main(*args, **kwargs))
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            sys.exit(error.exit_code)
        except click.ClickException as error:
            _fail(error.format_message(), error.exit_code)
        except TranslatedError as error:
            _fail(str(error), error.exit_status, error.heading)
        except InputError as error:
            _fail(str(error), error.exit_status)
        except OSError as error:  # standard output may be on a full disk too
            place = f"{error.filename}: " if error.filename else ""
            _fail(f"{place}{error.strerror or error}", InputError.exit_status)
        except click.Abort:
            _leave_at_once("Interrupted.")
        except InterruptedRunError as error:
            _leave_at_once(str(error))
        except (MemoryError, ImportError, RuntimeError) as error:
            # Without memory, a library cannot be loaded either, nor a thread started.
            if not isinstance(error, MemoryError) and available_memory() > HEADROOM:
                raise
            _fail("out of memory: free some, or give fewer --jobs", InputError.exit_status)


def echo_json(result: Mapping[str, object], settings: Mapping[str, object]) -> None:
    click.echo(json.dumps({**result, "settings": {**settings, "version": __version__}}, indent=2))


def _open_closed_streams() -> None:
    """A closed stream, as after `<&-`, becomes an empty one, so no file takes its number."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115


def _refuse_repeats(command: click.Command, args: list[str]) -> None:
    """Click would keep the last value of an option, and drop the others."""
    given = command.make_parser(click.Context(command)).parse_args(list(args))[2]
    for option in given:
        takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
        if takes_one and given.count(option) > 1:
            raise InputError(f"{option.opts[0]} is given more than once")


def _stand_ins(error: UnicodeError) -> tuple[str, int]:
    """For the characters that a code page lacks."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_STAND_INS.get(char, ascii(char)[1:-1]) for char in lacking), error.end


@contextmanager
def _leaving_at_a_closed_pipe() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        os._exit(CLOSED_PIPE)  # Python would try to flush the rest, and complain


def _fail(message: str, status: int, heading: str = "Error") -> NoReturn:
    """One line, unless the message lists faults, each on an indented line."""
    note(f"{heading}: " + "\n  ".join(" ".join(part.split()) for part in message.split("\n  ")))
    sys.exit(status)


def _leave_at_once(message: str) -> NoReturn:
    note(message)
    if sum(not thread.daemon for thread in threading.enumerate()) > 1:
        os._exit(INTERRUPTED)  # Python would wait for a thread that is compiling or stuck
    sys.exit(INTERRUPTED)


Result = TypeVar("Result")


def interruptibly(work: Callable[[], Result]) -> Result:
    """Do it on another thread, since a kernel or the compiler would hold up a signal on this one.

    The work goes on after an interrupt, so this is for a command that then ends.
    """
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    while not future.done():
        wait([future], SECONDS_BETWEEN_POLLS)  # on Windows, Ctrl-C does not end a wait
    return future.result()


def enable_line_editing() -> None:
    """Give prompts at a terminal the arrow keys and a history, where the platform has them."""
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401
