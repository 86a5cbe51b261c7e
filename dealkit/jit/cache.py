"""Keeps compiled kernels on disk, in place of numba's own cache.

numba overlooks a change in a file that a kernel imports, and two processes can mix up the numbered
files of its index. Here there is no index. A file's name is a digest of all that went into it, so
whoever writes it writes the same kernel. A file that is damaged or cannot be written is no error:
the kernel is compiled again.
"""

import os
import pickle
import shutil
import sys
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from dealkit.jit.digests import digest_of_kernels
from dealkit.system.cache_folder import cache_folders, note_not_kept
from dealkit.system.compiling import note_compiling

SECONDS_KEPT_UNUSED = 30 * 24 * 3600
_CHECKSUM_BYTES = sha256().digest_size


class KernelCache(NullCache):  # type: ignore[misc]
    """The compiled forms of one function, a file for each list of argument types."""

    def __init__(self, function: Callable[..., Any], form: str) -> None:
        self._function = function
        self._form = form

    def load_overload(self, signature: object, context: Any) -> Any:
        name = self._name(signature, context.codegen())
        for folder in cache_folders().readable:
            file = folder / name
            if compiled := _read(file):
                with suppress(OSError):
                    os.utime(file.parent)  # it is in use, and not to be pruned
                return CompileResult._rebuild(context, *pickle.loads(compiled))
        note_compiling()
        return None

    def save_overload(self, signature: object, result: Any) -> None:
        if result.library.has_dynamic_globals:  # it holds addresses of this process
            return
        folder = cache_folders().writable
        if folder is None:
            return
        _prune(folder)
        file = folder / self._name(signature, result.codegen)
        compiled = dumps(result._reduce())
        draft = file.with_name(f"{uuid.uuid4().hex}.part")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(sha256(compiled).digest() + compiled)
            draft.replace(file)
        except OSError:
            note_not_kept()
            with suppress(OSError):
                draft.unlink()

    def _name(self, signature: object, codegen: Any) -> Path:
        module, name = self._function.__module__, self._function.__qualname__
        tools = sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK
        parts = name, self._form, signature, codegen.magic_tuple(), tools
        key = sha256(repr(parts).encode()).hexdigest()
        return Path(f"{module}-{digest_of_kernels(module)}", key[:32])


def _read(file: Path) -> bytes | None:
    """None if the file is missing or damaged."""
    try:
        contents = file.read_bytes()
    except OSError:
        return None
    checksum, compiled = contents[:_CHECKSUM_BYTES], contents[_CHECKSUM_BYTES:]
    return compiled if sha256(compiled).digest() == checksum else None


@cache
def _prune(root: Path) -> None:
    """Delete the folders of code that has not run for a month."""
    for folder in root.glob("*-" + "[0-9a-f]" * 16 + "*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > SECONDS_KEPT_UNUSED:
                shutil.rmtree(folder)
