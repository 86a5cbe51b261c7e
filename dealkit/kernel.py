"""The decorator that compiles a function, and the cache that keeps the result."""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray
from platformdirs import user_cache_path

from dealkit.sources import digest_of_sources

F = TypeVar("F", bound=Callable[..., Any])

Record = np.void
Records = NDArray[np.void]
Integers = NDArray[np.signedinteger[Any]]


def kernel(function: F) -> F:
    """Compile `function`. It runs without the GIL, and allocates nothing."""
    return _compile(function, forceinline=False)


def inline(function: F) -> F:
    """A kernel that is compiled into its callers."""
    return _compile(function, forceinline=True)


def new_record(dtype: np.dtype[np.void]) -> Record:
    """A zeroed record that kernels can change in place."""
    return cast(Record, np.zeros(1, dtype)[0])


def on_first_compile(notify: Callable[[], None]) -> None:
    """Call `notify` once, when a kernel turns out not to be in the cache."""
    pending = [notify]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            while pending:
                pending.pop()()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Listener())


def _compile(function: F, forceinline: bool) -> F:
    folder = _cache_folder(function.__module__.partition(".")[0])
    # numba reads this setting as it decorates, so other libraries' caches stay where they are.
    configured, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        decorate = numba.njit(
            nogil=True,
            cache=folder is not None,
            error_model="numpy",
            forceinline=forceinline,
            _nrt=False,  # counting references to arrays costs more than most kernels do
        )
        return cast(F, decorate(function))
    finally:
        numba.config.CACHE_DIR = configured


@cache
def _cache_folder(package: str) -> Path | None:
    """A folder named after the sources, since numba overlooks changes to a kernel's imports."""
    digest = digest_of_sources(
        [package, "dealkit", *getattr(sys.modules[package], "KERNELS_CALL", ())]
    )
    root = Path(numba.config.CACHE_DIR or user_cache_path("hermann-solo"))
    folder = root / f"{package}-{digest}{os.environ.get('NUMBA_BOUNDSCHECK', '')}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
