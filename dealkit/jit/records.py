"""What numba does not offer for records, or does slowly. They work inside kernels only."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from dealkit.jit.kernel import Record

_ALIGNMENT = 16


def _on_stack(_typing: Any, dtype: Any) -> Any:
    """A zeroed record that lasts until the calling kernel returns, and is that thread's own."""

    def emit(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        record = cgutils.alloca_once(builder, context.get_data_type(dtype.dtype))
        record.align = _ALIGNMENT
        cgutils.memset(builder, record, cgutils.intp_t(dtype.dtype.size), 0)
        return record

    return dtype.dtype(dtype), emit


def _copy_record(_typing: Any, target: Any, source: Any) -> Any:
    """Assigning a record would move it a byte at a time, which is slow to run and to compile."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        cgutils.raw_memmove(builder, args[0], args[1], cgutils.intp_t(target.size), 1)

    return (types.void(target, source), emit) if target.dtype == source.dtype else None


def _prefetch(_typing: Any, record: Any) -> Any:
    """Have the processor fetch the start of a record, which is soon to be read or written."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        address, number = builder.bitcast(args[0], cgutils.voidptr_t), cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, number(1), number(3), number(1)])  # to write, keep, data

    return types.void(record), emit


on_stack: Callable[[np.dtype[np.void]], Any] = intrinsic(_on_stack)
copy_record: Callable[[Record, Record], None] = intrinsic(_copy_record)
prefetch: Callable[[Record], None] = intrinsic(_prefetch)
