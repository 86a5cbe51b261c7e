"""Telling one state of a user's bot from another, alike in every process."""

import ast
import pickle
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from dealkit.jit.digests import OUR_PACKAGES

_MODULES_REMEMBERED = 4096


def state_of(bot: object) -> bytes | None:
    """Its attributes, with those of its classes and their methods. None if one has no pickle."""
    try:
        return _pickled([bot, list(_class_members(type(bot)))])
    except Exception:  # pickling runs the user's own code
        return None


def code_behind(file: Path) -> list[bytes]:
    """The contents of a file, and of all modules beside it that it imports, however late."""
    file = file.resolve()
    contents = {file: file.read_bytes()}
    waiting = [file]
    searched: set[Path] = set()
    while waiting:
        importer = waiting.pop()
        places = _imported_places(importer, contents[importer], file.parent) - searched
        searched |= places
        for helper in _modules_at(places) - contents.keys():
            contents[helper] = helper.read_bytes()
            waiting.append(helper)
    return [contents[path] for path in sorted(contents)]


def _imported_places(file: Path, code: bytes, folder: Path) -> set[Path]:
    """Where its imports may lie, with its own package."""
    places = {parent for parent in file.parents if (parent / "__init__.py").is_file()}
    for level, module in _imports_in(code):
        places.add(file.parents[level - 1] if level else folder / module.partition(".")[0])
    return {place for place in places if place.name not in OUR_PACKAGES}


@lru_cache(_MODULES_REMEMBERED)
def _imports_in(code: bytes) -> list[tuple[int, str]]:
    """The leading dots and the name of each. A notebook's every batch asks about the same code."""
    imports = []
    with suppress(SyntaxError, ValueError):  # such a file cannot be imported either
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import):
                imports += [(0, alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                imports.append((node.level, node.module or ""))
    return imports


def _modules_at(places: set[Path]) -> set[Path]:
    """A package counts whole."""
    files = [file for place in places for file in (place.with_suffix(".py"), *place.rglob("*.py"))]
    return set(filter(Path.is_file, files))


def _class_members(bots_class: type) -> Iterator[object]:
    for each in bots_class.__mro__:
        for name, member in vars(each).items():
            if function := _function_behind(member):
                yield name, function.__code__, function.__defaults__, function.__kwdefaults__
            elif not name.startswith(("__", "_abc_")) and not hasattr(member, "__get__"):
                yield name, member


def _function_behind(member: object) -> FunctionType | None:
    """That of a method of any kind, or of a property."""
    if isinstance(member, staticmethod | classmethod):
        member = member.__func__
    elif isinstance(member, property):
        member = member.fget
    elif isinstance(member, cached_property):
        member = member.func
    return member if isinstance(member, FunctionType) else None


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
