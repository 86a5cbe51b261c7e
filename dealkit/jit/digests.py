"""Digests that tell one version of the installed code from another."""

import re
import sys
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path

_DATA = (".toml", ".npz", ".book")
_TEXT = (".py", ".toml")
OUR_PACKAGES = {"dealkit", "hermann_solver", "solo_sim"}
_IMPORT = re.compile(r"^ *(?:from (\S+) )?import (\([^)]*|.*)", re.MULTILINE)
# What these hold gets into no kernel and no result: the version, messages, and dealing with files,
# pages, batches and the machine. Nor does what only they import.
_PLUMBING = r"dealkit(\.(errors|prose|spelling|jit\.digests)|\.(batch|files|pages|system)(\..*)?)?"
BESIDE_RESULTS = re.compile(_PLUMBING)
BESIDE_KERNELS = re.compile(rf"{_PLUMBING}|dealkit\.bots(\..*)?")


@cache
def digest_of_kernels(module: str) -> str:
    """A digest of a module, and of every module of ours that can change its kernels."""
    return _digest(_files_behind(module, left_out=BESIDE_KERNELS))


@cache
def digest_of_results(module: str) -> str:
    """A digest of the code and the data that can change what a module works out."""
    return _digest_with_data(_files_behind(module, left_out=BESIDE_RESULTS))


@cache
def digest_of_everything(module: str) -> str:
    """A digest of a module, all of ours that it imports, and the data that lie beside them."""
    return _digest_with_data(_files_behind(module))


def _digest_with_data(code: list[Path]) -> str:
    folders = dict.fromkeys(file.parent for file in code)
    beside = (file for folder in folders for file in sorted(folder.iterdir()))
    return _digest([*code, *(file for file in beside if file.suffix in _DATA)])


def _digest(files: Iterable[Path]) -> str:
    digest = sha256()
    for file in files:
        contents = file.read_bytes()
        if file.suffix in _TEXT:  # git on Windows changes their line ends
            contents = contents.replace(b"\r\n", b"\n")
        digest.update(sha256(contents).digest())
    return digest.hexdigest()[:16]


def _files_behind(module: str, left_out: re.Pattern[str] | None = None) -> list[Path]:
    """The files of a module and of those of ours that it imports, however indirectly."""
    packages = OUR_PACKAGES | {module.partition(".")[0]}
    files, waiting = {module: Path(str(import_module(module).__file__))}, [module]
    while waiting:
        for name in _names_imported(files[waiting.pop()]):
            if left_out and left_out.fullmatch(name):
                continue
            if name not in files and name.partition(".")[0] in packages and (file := _file(name)):
                files[name] = file
                waiting.append(name)
    return [files[name] for name in sorted(files)]


@cache
def _names_imported(file: Path) -> list[str]:
    """Every name that may be a module. It is far quicker than parsing the file."""
    names: list[str] = []
    for origin, imported in _IMPORT.findall(file.read_text(encoding="utf-8")):
        words = re.findall(r"[\w.]+", imported)
        names += [origin, *(f"{origin}.{word}" for word in words)] if origin else words
    return names


@cache
def _file(name: str) -> Path | None:
    """A module's file, found without importing it. A name within a module has none."""
    package, *parts = name.split(".")
    root = (sys.modules.get(package) or import_module(package)).__file__
    place = Path(str(root)).parent.joinpath(*parts)
    # By listing the folder, since on some disks `Game.py` would find `game.py`.
    for file in place / "__init__.py", place.with_suffix(".py"):
        if file.is_file() and file.name in (other.name for other in file.parent.iterdir()):
            return file
    return None
