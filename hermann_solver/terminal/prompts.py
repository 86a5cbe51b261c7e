"""Asking the player, who may save or quit at any question."""

import os
from collections.abc import Generator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from dealkit.deals import looks_like_number
from dealkit.errors import InputError
from dealkit.files.drafts import folders_for_rescue
from dealkit.spelling import quoted
from hermann_solver.plain.position import Position
from hermann_solver.plain.record import Record
from hermann_solver.plain.saved_game import format_game

# What a game asks of whoever runs it, since it does no input or output itself.
#
# A dialogue is a generator. It yields a request, and is sent the answer:
#
#     name = yield Ask("File")


class Say(NamedTuple):
    """Show a text with the next question. There is no answer."""

    text: str
    may_wrap: bool = True  # a command that is to be copied may not


class Ask(NamedTuple):
    """The answer is a line. With a position, its board is on the screen meanwhile."""

    question: str
    position: Position | None = None


class Exists(NamedTuple):
    """The answer is whether a file or folder has this name."""

    path: Path


class Write(NamedTuple):
    """Write a file. If that fails, the InputError is thrown into the dialogue."""

    path: Path
    text: str


Request = Say | Ask | Exists | Write
Result = TypeVar("Result")
Dialogue = Generator[Request, Any, Result]


_ANSWERS = {"y": True, "yes": True, "j": True, "ja": True, "n": False, "no": False, "nein": False}


class Leaving(Exception):  # noqa: N818, as it is no error
    """The player ends the game."""


def split_command(line: str) -> tuple[str, str]:
    """The first word in lower case, and the rest."""
    command, argument, *_ = *line.strip().split(maxsplit=1), "", ""
    return command.lower(), argument


class Prompts:
    def __init__(self, record: Record, has_real_cards: bool) -> None:
        self.record, self.has_real_cards = record, has_real_cards
        self.first_text = format_game(record)
        self.saved: dict[Path, str] = {}
        self.is_discarded = False  # the player has said that they want no file

    @property
    def is_saved(self) -> bool:
        return format_game(self.record) in (self.first_text, *self.saved.values())

    def ask(self, question: str, position: Position | None = None, note: str = "") -> Dialogue[str]:
        """The first line that neither saves nor quits. The note is shown with each asking."""
        while True:
            if note:
                yield Say(note)
            line: str = yield Ask(question, position)
            match split_command(line):
                case "s" | "save", name:
                    yield from self.save(name)
                case "q" | "quit", "":
                    yield from self._quit()
                case _:
                    return line.strip()

    def confirm(
        self, question: str, default: bool = False, position: Position | None = None, note: str = ""
    ) -> Dialogue[bool]:
        question += " [Y/n]" if default else " [y/N]"
        while line := (yield from self.ask(question, position, note)).lower():
            if line in _ANSWERS:
                return _ANSWERS[line]
            yield Say("Type y or n.")
        return default

    def offer_to_save(self) -> Dialogue[None]:
        """Ask for a file until the game is saved, or the player names none."""
        while not self.is_saved:
            line = (yield Ask("File to keep the game in, or Enter for none")).strip()
            match split_command(line):
                case "", "":
                    self.is_discarded = True
                    return
                case "q" | "quit", "":
                    yield from self._quit()
                case "s" | "save", name:
                    yield from self.save(name)
                case _:
                    yield from self.save(line)

    def keep(self) -> Dialogue[None]:
        """Save a game that would otherwise be lost, under a name that no file has."""
        if self.record.begun and not self.record.unnamed():  # Ctrl-C came in the middle of a move
            self.record.moves, self.record.begun = self.record.line, None
        for folder in folders_for_rescue():
            for number in count(1):
                path = folder / f"hermann-{self.record.deal or 'game'}-{number}.txt"
                if not (yield Exists(path)):
                    break
            if not (self.is_saved or self.is_discarded):
                yield from self._write(path)

    def save(self, name: str) -> Dialogue[None]:
        name = name or (yield from self.ask("File, or Enter for none"))
        if len(name) > 2 and name[0] == name[-1] and name[0] in "\"'":
            name = name[1:-1]  # a file manager pastes it in quotes
        path = Path(os.path.expanduser(name))  # noqa: PTH111, which raises on ~nobody
        if name and (yield from self._may_write(path)):
            yield from self._write(path)

    def _write(self, path: Path) -> Dialogue[None]:
        text = format_game(self.record)
        try:
            yield Write(path, text)
        except InputError as error:
            yield Say(f"No: {error}.")
            return
        self.saved[path] = text
        yield Say(f"Saved. {self._use_of(path)}", may_wrap=False)

    def _use_of(self, path: Path) -> str:
        if self.record.position.is_won:
            return f"View it with: hermann replay {_as_argument(path)} --html win.html"
        return f"Resume with: hermann play {_as_argument(path)}" + " --table" * self.has_real_cards

    def _may_write(self, path: Path) -> Dialogue[bool]:
        if path in self.saved or not (yield Exists(path)):
            return True
        return (yield from self.confirm("Replace it?", note=f"{path} exists."))

    def _quit(self) -> Dialogue[None]:
        while not self.is_saved:
            match split_command((yield Ask("Quit without saving? [y/N]"))):
                case "s" | "save", name:
                    yield from self.save(name)
                case answer, "" if _ANSWERS.get(answer) or answer in ("q", "quit"):
                    self.is_discarded = True
                    break
                case _:
                    return
        raise Leaving


def _as_argument(path: Path) -> str:
    """The path as a shell needs it, in a form that is neither a deal's number nor an option."""
    name = str(path)
    return quoted(f"./{name}" if looks_like_number(name) or name.startswith("-") else name)
