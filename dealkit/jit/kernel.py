"""The decorator that compiles a function."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from dealkit.jit.arrays import Integers as Integers
from dealkit.jit.cache import KernelCache
from dealkit.jit.symbols import KernelCompiler

# Kernels use machine instructions that Python lacks, so NUMBA_DISABLE_JIT cannot apply.
numba.config.DISABLE_JIT = False

F = TypeVar("F", bound=Callable[..., Any])

Record = np.void
Records = NDArray[np.void]


def kernel(function: F) -> F:
    """Compile `function`. It runs without the GIL, and allocates nothing."""
    return _compile(function, forceinline=False)


def inline(function: F) -> F:
    """A kernel that is compiled into its callers."""
    return _compile(function, forceinline=True)


def new_record(dtype: np.dtype[np.void]) -> Record:
    """A zeroed record that kernels can change in place."""
    return cast(Record, np.zeros(1, dtype)[0])


def _compile(function: F, forceinline: bool) -> F:
    dispatcher = numba.njit(
        nogil=True,
        error_model="numpy",
        forceinline=forceinline,
        pipeline_class=KernelCompiler,
        _nrt=False,  # counting references to arrays costs more than most kernels do
    )(function)
    dispatcher._cache = KernelCache(function)
    return cast(F, dispatcher)
