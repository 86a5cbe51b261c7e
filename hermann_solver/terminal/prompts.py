"""Asking the player, who may save or quit at any question."""

import os
from dataclasses import replace
from itertools import count
from pathlib import Path

from dealkit.console import typed_path
from dealkit.deals import looks_like_number
from dealkit.errors import InputError
from dealkit.files.drafts import folders_for_rescue, write_whole
from dealkit.spelling import quoted
from hermann_solver.plain.position import Position
from hermann_solver.plain.record import Record
from hermann_solver.plain.saved_game import format_game
from hermann_solver.terminal.screen import Screen

_ANSWERS = {"y": True, "yes": True, "j": True, "ja": True, "n": False, "no": False, "nein": False}


class Leaving(Exception):  # noqa: N818, as it is no error
    """The player ends the game."""


def split_command(line: str) -> tuple[str, str]:
    """The first word in lower case, and the rest."""
    parts = line.strip().split(maxsplit=1)
    command = parts[0].lower() if parts else ""
    argument = parts[1] if len(parts) > 1 else ""
    return command, argument


class Prompts:
    def __init__(self, record: Record, has_real_cards: bool, seed: int, screen: Screen) -> None:
        self.screen = screen
        self.record = record
        self.has_real_cards = has_real_cards
        self.seed = seed  # of the hints
        self.first_text = self._cards_and_moves
        self.saved: dict[Path, str] = {}
        self.is_discarded = False  # the player has said that they want no file

    @property
    def is_saved(self) -> bool:
        return self._cards_and_moves in (self.first_text, *self.saved.values())

    @property
    def _cards_and_moves(self) -> str:
        """Resigning alone is not worth another file."""
        return format_game(replace(self.record, is_resigned=False))

    def ask(self, question: str, position: Position | None = None, note: str = "") -> str:
        """The first line that neither saves nor quits. The note is shown with each asking."""
        while True:
            if note:
                self.screen.say(note)
            line = self.screen.ask(question, position)
            match split_command(line):
                case "s" | "save", name:
                    self.save(name)
                case "q" | "quit", "":
                    self._quit()
                case _:
                    return line.strip()

    def confirm(
        self, question: str, default: bool = False, position: Position | None = None, note: str = ""
    ) -> bool:
        question += " [Y/n]" if default else " [y/N]"
        while True:
            line = self.ask(question, position, note).lower()
            if not line:
                return default
            if line in _ANSWERS:
                return _ANSWERS[line]
            self.screen.say("Type y or n.")

    def offer_to_save(self) -> None:
        """Ask for a file until the game is saved, or the player names none."""
        while not self.is_saved:
            line = self.screen.ask("File to keep the game in, or Enter for none").strip()
            match split_command(line):
                case "", "":
                    self.is_discarded = True
                    return
                case "q" | "quit", "":
                    self._quit()
                case "s" | "save", name:
                    self.save(name)
                case _:
                    self.save(line)

    def keep(self) -> None:
        """Save a game that would otherwise be lost, under a name that no file has."""
        if self.record.begun and not self.record.unnamed():  # Ctrl-C came in the middle of a move
            self.record.moves = self.record.line
            self.record.begun = None
        for folder in folders_for_rescue():
            if self.is_saved or self.is_discarded:
                return
            self._write(self._unused_path(folder))

    def _unused_path(self, folder: Path) -> Path:
        paths = (
            folder / f"hermann-{self.record.deal or 'game'}-{number}.txt" for number in count(1)
        )
        return next(path for path in paths if not os.path.lexists(path))

    def save(self, name: str) -> None:
        name = name or self.ask("File, or Enter for none")
        path = typed_path(name)
        if name and self._may_write(path):
            self._write(path)

    def _write(self, path: Path) -> None:
        try:
            write_whole(path, format_game(self.record))
        except InputError as error:
            self.screen.say(f"No: {error}.")
            return
        self.saved[path] = self._cards_and_moves
        self.screen.say(f"Saved. {self._use_of(path)}", may_wrap=False)

    def _use_of(self, path: Path) -> str:
        if self.record.position.is_won:
            return f"View it with: hermann replay {_as_argument(path)} --html win.html"
        if self.has_real_cards:
            seed = f" --seed {self.seed}" if self.seed else ""
            return f"Resume with: hermann play {_as_argument(path)} --table{seed}"
        return f"Resume with: hermann play {_as_argument(path)}"

    def _may_write(self, path: Path) -> bool:
        if path in self.saved or not os.path.lexists(path):
            return True
        return self.confirm("Replace it?", note=f"{path} exists.")

    def _quit(self) -> None:
        while not self.is_saved:
            match split_command(self.screen.ask("Quit without saving? [y/N]")):
                case "s" | "save", name:
                    self.save(name)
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
