"""Telling one version of the installed code from another."""

import hashlib
from collections.abc import Collection, Iterable
from importlib import import_module
from pathlib import Path


def digest_of_sources(packages: Iterable[str], suffixes: Collection[str] = (".py",)) -> str:
    digest = hashlib.sha256()
    for name in packages:
        for path in sorted(Path(str(import_module(name).__file__)).parent.rglob("*")):
            if path.suffix in suffixes:
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
