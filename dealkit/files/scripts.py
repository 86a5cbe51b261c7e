"""A user's own player: a class in a Python file, named as `FILE.py:Class`."""

import builtins
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import Any, NamedTuple

from dealkit.errors import InputError
from dealkit.files.script_needs import Helper, Needs, new_mark
from dealkit.files.text import fingerprint, read_text
from dealkit.system.notes import note

_loading = RLock()


class Script(NamedTuple):
    file: Path
    class_name: str
    code: str
    helpers: tuple[Helper, ...]  # the modules beside it that it imports
    fingerprint: str  # of all that it depends on, or new each time if that is not known

    @property
    def code_file(self) -> str:
        return str(self.file)

    def load(self) -> Callable[[], Any]:
        """The class. The file is run once."""
        with _loading:
            return _load_class(self)


def parse_script(text: str) -> Script | None:
    name, _, class_name = text.rpartition(":")
    if not name.lower().endswith(".py") or not class_name.isidentifier():
        return None
    file = Path(name)
    code = read_text(file)
    needs = Needs(file, code)
    helpers = tuple(sorted(needs.helpers.values()))
    contents = code, [(helper.name, helper.code) for helper in helpers], sorted(needs.releases)
    mark = fingerprint(ascii(contents).encode())
    if needs.doubts:
        _say_not_reused(file, needs.doubts[0])
        mark = new_mark()
    return Script(file, class_name, code, helpers, mark)


@cache  # a command may read a player twice
def _say_not_reused(file: Path, doubt: str) -> None:
    note(f"Stored work of {file} is never reused, as what it depends on is not known: {doubt}.")


def blamed(error: BaseException, file: str | None, place: str) -> InputError:
    """What a user's code has raised, as a message that names its line in their file."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    where = f" in line {lines[-1]}" if lines else ""
    return InputError(f"{place}: {type(error).__name__}{where}: {error}")


@cache
def _load_class(script: Script) -> Callable[[], Any]:
    module = ModuleType(f"player_{script.fingerprint}")
    vars(module).update(__file__=str(script.file), __builtins__=_Importer(script.helpers).builtins)
    sys.modules[module.__name__] = module  # dataclasses look for it there
    sys.path.append(str(script.file.resolve().parent))  # for what no import statement names
    try:
        exec(compile(script.code, script.file, "exec"), module.__dict__)
    except (Exception, SystemExit) as error:
        raise blamed(error, script.code_file, f"{script.file} cannot be loaded") from error
    player_class: Any = getattr(module, script.class_name, None)
    if not hasattr(player_class, "choose"):
        raise InputError(f"{script.file} has no class {script.class_name} with a method choose")
    return player_class  # type: ignore[no-any-return]


class _Importer:
    """Gives one script its own helpers, from the very code that its fingerprint covers."""

    def __init__(self, helpers: Sequence[Helper]) -> None:
        self._helpers = {helper.name: helper for helper in helpers}
        self._modules: dict[str, ModuleType] = {}
        self.builtins = vars(builtins) | {"__import__": self._import}

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        name = resolve_name("." * level + name, (globals or {}).get("__package__"))
        if name not in self._helpers:
            return __import__(name, fromlist=fromlist or ())
        with _loading:
            module = self._load(name)
            if not fromlist:
                return self._load(name.partition(".")[0])
            for part in getattr(module, "__all__", ()) if "*" in fromlist else fromlist:
                if f"{name}.{part}" in self._helpers and not hasattr(module, part):
                    self._load(f"{name}.{part}")
            return module

    def _load(self, name: str) -> ModuleType:
        parent_name, _, last = name.rpartition(".")
        parent = self._load(parent_name) if parent_name else None
        if name not in self._modules:
            helper, module = self._helpers[name], ModuleType(name)
            vars(module).update(
                __file__=helper.file, __package__=helper.package, __builtins__=self.builtins
            )
            if helper.folders:
                module.__path__ = list(helper.folders)
            self._modules[name] = sys.modules[name] = module  # pickle looks for it there
            try:
                exec(compile(helper.code, helper.file, "exec"), vars(module))
            except BaseException:
                del self._modules[name], sys.modules[name]
                raise
            if parent:
                setattr(parent, last, module)
        return self._modules[name]
