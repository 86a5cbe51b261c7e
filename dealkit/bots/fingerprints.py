"""Telling one state of a user's bot from another, alike in every process."""

import ast
import pickle
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from dealkit.jit.digests import OUR_PACKAGES


def state_of(bot: object) -> bytes | None:
    """Its attributes, with those of its classes and their methods. None if one has no pickle."""
    try:
        return _pickled([bot, list(_class_members(type(bot)))])
    except Exception:  # pickling runs the user's own code
        return None


def code_behind(file: Path) -> list[bytes]:
    """The contents of a file, and of all modules beside it that it imports, however late."""
    folder = file.resolve().parent
    found = {file.resolve()}
    waiting = [file.resolve()]
    while waiting:
        for helper in _imported_files(waiting.pop(), folder):
            if helper not in found:
                found.add(helper)
                waiting.append(helper)
    return [path.read_bytes() for path in sorted(found)]


def _imported_files(file: Path, folder: Path) -> Iterator[Path]:
    """A package counts whole."""
    places = []
    with suppress(SyntaxError, ValueError):  # such a file cannot be imported either
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                places += [folder / alias.name.partition(".")[0] for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.level:
                places.append(file.parents[node.level - 1])
            elif isinstance(node, ast.ImportFrom) and node.module:
                places.append(folder / node.module.partition(".")[0])
    own_package = [parent for parent in file.parents if (parent / "__init__.py").is_file()]
    for place in [*places, *own_package]:
        if place.name not in OUR_PACKAGES:
            yield from filter(Path.is_file, [place.with_suffix(".py"), *place.rglob("*.py")])


def _class_members(bots_class: type) -> Iterator[object]:
    for each in bots_class.__mro__:
        for name, member in vars(each).items():
            if isinstance(member, FunctionType):
                yield name, member.__code__, member.__defaults__
            elif not name.startswith(("__", "_abc_")) and not hasattr(member, "__get__"):
                yield name, member


class _SteadyPickler(pickle.Pickler):
    """Its pickles are only compared. It writes what varies by process, or has no name, by value."""

    def persistent_id(self, obj: object) -> object:
        if isinstance(obj, set | frozenset):
            return sorted(map(_pickled, obj))
        if isinstance(obj, FunctionType):
            captured = [cell.cell_contents for cell in obj.__closure__ or ()]
            return obj.__code__, obj.__defaults__, obj.__kwdefaults__, captured
        if isinstance(obj, CodeType):
            return obj.co_code, obj.co_consts, obj.co_names
        if isinstance(obj, type):
            return obj.__qualname__
        return obj.__name__ if isinstance(obj, ModuleType) else None


def _pickled(value: object) -> bytes:
    file = BytesIO()
    _SteadyPickler(file, protocol=5).dump(value)
    return file.getvalue()
