"""The decorator that compiles a function."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.registry import CPUDispatcher
from numpy.typing import NDArray

from dealkit.jit.cache import KernelCache
from dealkit.jit.linking import CalleeCompiler
from dealkit.jit.symbols import KernelCompiler

# Kernels use machine instructions that Python lacks, so NUMBA_DISABLE_JIT cannot apply.
numba.config.DISABLE_JIT = False

_CONSTANTS = numba.types.IntegerLiteral, numba.types.BooleanLiteral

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
    options = {
        "nopython": True,
        "nogil": True,
        "error_model": "numpy",
        "forceinline": forceinline,
        "no_cfunc_wrapper": True,
        "_nrt": False,  # counting references to arrays costs more than most kernels do
    }
    dispatcher = _Entry(function, targetoptions=options, pipeline_class=KernelCompiler)
    dispatcher._cache = KernelCache(function, "entry")
    return cast(F, dispatcher)


class _Entry(CPUDispatcher):  # type: ignore[misc]
    """What Python calls. Other kernels call a lighter form of the same function."""

    @property
    def _numba_type_(self) -> Any:
        return numba.typeof(self._callee)

    @cached_property
    def _callee(self) -> Any:
        options = self.targetoptions | {"no_cpython_wrapper": True}
        callee = _Callee(self.py_func, targetoptions=options, pipeline_class=CalleeCompiler)
        callee._cache = KernelCache(self.py_func, "callee")
        return callee


class _Callee(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """numba would compile it again for each constant that it is called with."""
        general = [arg.literal_type if isinstance(arg, _CONSTANTS) else arg for arg in args]
        return super().get_call_template(general, kws)
