"""Running a user's Python file, which may import *helpers*: the modules beside it."""

import importlib
import sys
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import mkdtemp
from threading import RLock
from types import ModuleType
from typing import NamedTuple
from uuid import uuid4

from dealkit.errors import InputError
from dealkit.files.text import read_text
from dealkit.jit.digests import OUR_PACKAGES
from dealkit.system.streams import output_diverted

_loading = RLock()
_folders: set[Path] = set()  # those that were added to the path for a script
_files_run: set[Path] = set()


class Script(NamedTuple):
    """A file with the helpers that it has imported, which is all that a worker needs to run it."""

    file: Path
    code: str
    helpers: Mapping[Path, bytes]  # by their paths within the file's folder

    def run_on_worker(self) -> ModuleType:
        """In the same folder if this machine has it, so that data files are found too."""
        folder = self.file.resolve().parent
        if not all(_has(folder / path, code) for path, code in self.helpers.items()):
            folder = Path(mkdtemp(prefix="hermann-solo-"))
            for path, code in self.helpers.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(code)
        return _run(self.file, self.code, folder)[0]


def run_script(file: Path) -> tuple[ModuleType, Script]:
    """Run the file and its helpers afresh. Raises InputError if that fails."""
    code = read_text(file)
    module, helpers = _run(file, code, file.resolve().parent)
    return module, Script(file, code, helpers)


def has_run_a_script() -> bool:
    return bool(_files_run)


def blamed(error: BaseException, file: str | None, place: str) -> InputError:
    """What a user's code has raised, as a message that names its line in their file."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    where = f" in line {lines[-1]}" if lines else ""
    return InputError(f"{place}: {type(error).__name__}{where}: {error}")


def _run(file: Path, code: str, folder: Path) -> tuple[ModuleType, dict[Path, bytes]]:
    module = ModuleType(f"bot_{uuid4().hex}")
    module.__file__ = str(file)
    _files_run.add(file)
    with _loading, output_diverted():
        # Python has one module of each name, so two folders with a `helper.py` must take turns.
        own_names = _module_names(folder) - {file.stem}
        rivals = {other for other in _folders - {folder} if own_names & _module_names(other)}
        for each in folder, *rivals:
            _forget(each)
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
            _folders.add(folder)
        sys.modules[module.__name__] = module  # dataclasses look for it there
        # Cached bytecode would miss an edit that is made within a second.
        writes_no_bytecode = sys.dont_write_bytecode
        sys.dont_write_bytecode = True
        try:
            exec(compile(code, file, "exec"), vars(module))
            helpers = [path for _, path in _helpers(folder) if path]
            return module, {path.relative_to(folder): path.read_bytes() for path in helpers}
        except (Exception, SystemExit) as error:
            raise blamed(error, str(file), f"{file} cannot be loaded") from error
        finally:
            sys.dont_write_bytecode = writes_no_bytecode
            if rivals:  # a later import must fail rather than find the other bot's helper
                _forget(folder)


def _forget(folder: Path) -> None:
    for name, _ in list(_helpers(folder)):
        del sys.modules[name]
    if folder in _folders and str(folder) in sys.path:
        sys.path.remove(str(folder))
    importlib.invalidate_caches()


def _helpers(folder: Path) -> Iterator[tuple[str, Path | None]]:
    """The modules that were imported from the folder, each with its file if it has one."""
    names = _module_names(folder) - OUR_PACKAGES
    for name, module in list(sys.modules.items()):
        package = name.partition(".")[0]
        if package in names and module:
            file = getattr(module, "__file__", None)
            place = Path(file or next(iter(getattr(module, "__path__", ())), "")).resolve()
            if place == folder / f"{package}.py" or place.is_relative_to(folder / package):
                yield name, place if file else None


def _module_names(folder: Path) -> set[str]:
    paths = (path for path in folder.glob("*") if path.suffix == ".py" or path.is_dir())
    return {path.stem for path in paths if not path.name.startswith(("__", "."))}


def _has(path: Path, contents: bytes) -> bool:
    return path.is_file() and path.read_bytes() == contents
