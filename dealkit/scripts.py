"""A user's own player: a class in a Python file, named as `FILE.py:Class`."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from modulefinder import ModuleFinder
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, NamedTuple

from dealkit.errors import InputError
from dealkit.textfiles import fingerprint, read_text

_OUR_PACKAGES = ["dealkit", "hermann_solver", "solo_sim"]


class Script(NamedTuple):
    file: Path
    class_name: str
    code: str
    helpers: tuple[tuple[str, Path], ...]  # the modules beside it that it imports
    fingerprint: str  # of all these


def parse_script(text: str) -> Script | None:
    name, _, class_name = text.rpartition(":")
    if not name.lower().endswith(".py") or not class_name.isidentifier():
        return None
    file = Path(name)
    code, helpers = read_text(file), tuple(_helpers(file))
    contents = b"".join([code.encode(), *(path.read_bytes() for _, path in helpers)])
    return Script(file, class_name, code, helpers, fingerprint(contents))


def _helpers(file: Path) -> Iterator[tuple[str, Path]]:
    finder = ModuleFinder([str(file.resolve().parent)], excludes=_OUR_PACKAGES)
    with suppress(Exception):  # loading it will say what is wrong, and where
        finder.run_script(str(file))
    for name, module in sorted(finder.modules.items()):
        if name != "__main__" and (source := vars(module)["__file__"]):
            yield name, Path(source)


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
    for name, path in script.helpers:  # a notebook may have loaded an older version
        if getattr(sys.modules.get(name), "__file__", None) == str(path):
            del sys.modules[name]
    with blaming(script, f"{script.file} cannot be loaded"):
        exec(compile(script.code, script.file, "exec"), module.__dict__)
    player_class: Any = getattr(module, script.class_name, None)
    if not hasattr(player_class, "choose"):
        raise InputError(f"{script.file} has no class {script.class_name} with a method choose")
    return player_class  # type: ignore[no-any-return]
