"""What a user's Python file depends on, as far as its source shows."""

import ast
import os
import re
import secrets
import site
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import packages_distributions, version
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import NamedTuple

from dealkit.jit.digests import digest_of_code_and_data

OUR_PACKAGES = ("dealkit", "hermann_solver", "solo_sim")
UNKNOWN_MARK = "unknown-"
_GIVEN = {*OUR_PACKAGES, *sys.stdlib_module_names}
_FILE_NAME = re.compile(r"(?:[a-z-]{2,}:)?(.{1,250}\.\w{1,8})")  # also as in book:club.book

# The usual ways to code or data that no import statement names.
OPAQUE_NAMES = re.compile(
    r"(importlib|runpy|pkgutil|site|ctypes|subprocess|sqlite3|shelve|dbm|fileinput|linecache"
    r"|socket|urllib|sys\.(path|modules|argv)|os\.(environ|getenv))(\..*)?"
)
OPAQUE_CALLS = re.compile(
    r"__import__|exec|eval|(.*\.)?(open|read|read_\w+|load|load_\w+|loadtxt|genfromtxt|fromfile)"
)


def new_mark() -> str:
    """The fingerprint of a bot that depends on what cannot be known."""
    return UNKNOWN_MARK + secrets.token_hex(8)


def our_digest(package: str) -> str:
    """A bot may call the solvers and players, which the job that runs it does not import."""
    return digest_of_code_and_data(package if package == "dealkit" else f"{package}.api")


def releases_of(package: str) -> list[str] | None:
    """The installed releases that a package belongs to, or None if it is not installed."""
    if not PathFinder.find_spec(package, [*site.getsitepackages(), site.getusersitepackages()]):
        return None
    return [f"{owner} {version(owner)}" for owner in _owners().get(package, [])]


_owners = cache(packages_distributions)


def names_a_file(text: str) -> bool:
    found = _FILE_NAME.fullmatch(text)
    return found is not None and os.path.isfile(found[1])  # noqa: PTH113 - Path's may raise


class Helper(NamedTuple):
    """A module beside the file. A folder without `__init__.py` has no code."""

    name: str
    file: str
    code: bytes
    folders: tuple[str, ...]  # of its own modules, if it is a package

    @property
    def package(self) -> str:
        return self.name if self.folders else self.name.rpartition(".")[0]


class Needs:
    def __init__(self, file: Path, code: str) -> None:
        self.helpers: dict[str, Helper] = {}
        self.releases: set[str] = set()  # of the installed packages that it imports
        self.doubts: list[str] = []  # why these may not be all
        self._folder = str(file.resolve().parent)
        PathFinder.invalidate_caches()  # a notebook may have written a helper just now
        self._scan(str(file), code, "")

    def _scan(self, file: str, code: str | bytes, package: str) -> None:
        try:
            tree = ast.parse(code)
        except (SyntaxError, ValueError, RecursionError):
            return  # it cannot run either, and loading it says why
        for node in ast.walk(tree):
            for name in _imported(node, package):
                self._follow(name)
                if OPAQUE_NAMES.fullmatch(name):
                    self.doubts.append(f"{file} uses {name}")
            if use := _opaque_use(node):
                self.doubts.append(f"{file} uses {use}")

    def _follow(self, name: str) -> None:
        parent, _, last = name.rpartition(".")
        if name in OUR_PACKAGES:
            self.releases.add(our_digest(name))
        if name in self.helpers or name in _GIVEN:
            return
        if parent:
            self._follow(parent)
            folders = self.helpers[parent].folders if parent in self.helpers else ()
            if last != "*":
                self._add_helper(name, folders)
                return
            for path in (path for folder in folders for path in Path(folder).iterdir()):
                if path.stem.isidentifier() and not path.stem.startswith("__"):
                    self._follow(f"{parent}.{path.stem}")  # `__all__` may name any of them
        elif (releases := releases_of(name)) is not None:
            self.releases.update(releases)
            if not releases:
                self.doubts.append(f"{name} has no version")
        elif not self._add_helper(name, (self._folder,)) and (
            name in sys.modules or find_spec(name)
        ):
            self.doubts.append(f"{name} is neither beside it nor an installed release")

    def _add_helper(self, name: str, folders: tuple[str, ...]) -> bool:
        # By its last part, since the finder would look for a package's parent in `sys.modules`.
        spec = PathFinder.find_spec(name.rpartition(".")[2], folders)
        if spec is None:
            return False
        if spec.origin is None:
            folder = str(Path(folders[0], spec.name))
            self.helpers[name] = Helper(name, folder, b"", (folder,))
        elif spec.origin.endswith(".py"):
            code = Path(spec.origin).read_bytes().replace(b"\r\n", b"\n")
            helper = Helper(name, spec.origin, code, tuple(spec.submodule_search_locations or ()))
            self.helpers[name] = helper
            self._scan(helper.file, code, helper.package)
        else:
            self.doubts.append(f"{spec.origin} is compiled")
        return True


def _imported(node: ast.AST, package: str) -> Iterator[str]:
    """The full names that a statement imports, which may be modules or things within them."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        with suppress(ImportError):  # it leads out of its package, and fails when it is run
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def _opaque_use(node: ast.AST) -> str | None:
    if isinstance(node, ast.Call) and OPAQUE_CALLS.fullmatch(name := _dotted(node.func)):
        return name.lstrip(".")
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and names_a_file(node.value):
        return f"the file {node.value}"
    if isinstance(node, ast.Attribute) and (name := _dotted(node)).startswith(("sys.", "os.")):
        return name if OPAQUE_NAMES.fullmatch(name) else None
    return None


def _dotted(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
