"""A user's own player: a class in a Python file, named as `FILE.py:Class`."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, NamedTuple

from dealkit.errors import InputError
from dealkit.textfiles import fingerprint, read_text


class Script(NamedTuple):
    file: Path
    class_name: str
    code: str

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.code.encode())


def parse_script(text: str) -> Script | None:
    file, _, class_name = text.rpartition(":")
    if not file.lower().endswith(".py") or not class_name.isidentifier():
        return None
    return Script(Path(file), class_name, read_text(Path(file)))


def new_bot(script: Script, luck: int) -> Any:
    """An instance for one game, with a seeded generator as its `rng`."""
    player_class = _load_class(script)
    with blaming(script, "before move 1"):
        bot = player_class()
        if not hasattr(bot, "rng"):
            with suppress(AttributeError):  # a frozen class does without
                bot.rng = Random(luck)
    return bot


@contextmanager
def blaming(script: Script, place: str) -> Iterator[None]:
    """Turn whatever the user's code raises into a message that names its line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(script.file)]
        where = f" in line {lines[-1]}" if lines else ""
        raise InputError(f"{place}: {type(error).__name__}{where}: {error}") from None


@cache
def _load_class(script: Script) -> Callable[[], Any]:
    module = ModuleType(f"player_{script.fingerprint}")
    module.__file__ = str(script.file)
    sys.modules[module.__name__] = module  # dataclasses look for it there
    sys.path.append(str(script.file.resolve().parent))  # for the modules beside it
    with blaming(script, f"{script.file} cannot be loaded"):
        exec(compile(script.code, script.file, "exec"), module.__dict__)
    player_class: Any = getattr(module, script.class_name, None)
    if not hasattr(player_class, "choose"):
        raise InputError(f"{script.file} has no class {script.class_name} with a method choose")
    return player_class  # type: ignore[no-any-return]
