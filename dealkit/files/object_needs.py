"""What a bot depends on that is an object in memory, and has no file.

It is pickled as for another machine, which takes in the code, the globals and the closures of all
that a notebook has defined. The digest of that pickle is its fingerprint. What the pickle only
names must be Python's, ours or an installed release, or else the fingerprint is new every time.
"""

import dis
import re
import sys
from io import BytesIO
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from cloudpickle import Pickler

from dealkit.files.script_needs import (
    OPAQUE_CALLS,
    OPAQUE_NAMES,
    OUR_PACKAGES,
    names_a_file,
    new_mark,
    our_digest,
    releases_of,
)
from dealkit.files.text import fingerprint

_WAYS_AROUND_A_NAME = {"globals", "get_ipython", "__main__", "environ", "getenv", "modules", "argv"}
_ID_OF_A_CLASS = re.compile("[0-9a-f]{32}")  # cloudpickle draws it at random


def fingerprint_of_object(bot: object) -> str:
    pickled = BytesIO()
    scanner = _Scanner(pickled)
    try:
        scanner.dump(bot)
        releases = sorted({mark for module in scanner.modules for mark in _releases(module)})
    except Exception:  # a user's object can fail to be pickled in any way
        return new_mark()
    return fingerprint(pickled.getvalue() + ascii([sys.version, releases]).encode())


class _UnknownError(Exception):
    """The bot depends on something that a pickle does not hold."""


class _Scanner(Pickler):  # type: ignore[misc]
    """Its pickles are the same in every process, and cannot be loaded."""

    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()  # of what is pickled by name alone

    def persistent_id(self, item: Any) -> object:
        if isinstance(item, str) and names_a_file(item) and not item.endswith(".py"):
            raise _UnknownError
        if type(item) in (set, frozenset) and all(type(member) is str for member in item):
            return [type(item).__name__, *sorted(item)]  # else their order differs by process
        return None

    def reducer_override(self, item: Any) -> Any:
        if isinstance(item, CodeType):
            return tuple, (self._essence(item),)
        is_definition = isinstance(item, type | FunctionType | BuiltinFunctionType)
        if not is_definition and callable(item) and hasattr(item, "__wrapped__"):
            return tuple, (), (type(item).__name__, item.__wrapped__)  # as from functools.cache
        reduced = super().reducer_override(item)
        if isinstance(item, ModuleType):
            self.modules.add(item.__name__)
        elif is_definition and reduced is NotImplemented:
            if OPAQUE_CALLS.fullmatch(item.__name__):
                raise _UnknownError
            self.modules.add(item.__module__ or "builtins")
        elif isinstance(item, type):
            make, arguments, *rest = reduced
            kept = (a for a in arguments if not (type(a) is str and _ID_OF_A_CLASS.fullmatch(a)))
            return make, tuple(kept), *rest
        return reduced

    def _essence(self, code: CodeType) -> tuple[object, ...]:
        """Without its file and lines, which change when a cell is run again."""
        if any(OPAQUE_CALLS.fullmatch(n) or n in _WAYS_AROUND_A_NAME for n in code.co_names):
            raise _UnknownError
        steps = dis.get_instructions(code)
        self.modules.update(step.argval for step in steps if step.opname == "IMPORT_NAME")
        names = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
        counts = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags
        return code.co_code, code.co_consts, code.co_exceptiontable, names, counts


def _releases(module: str) -> list[str]:
    package = module.partition(".")[0]
    if package in OUR_PACKAGES:
        return [our_digest(package)]
    if OPAQUE_NAMES.fullmatch(module):
        raise _UnknownError
    if package in sys.stdlib_module_names:
        return []
    if releases := releases_of(package):
        return releases
    raise _UnknownError
