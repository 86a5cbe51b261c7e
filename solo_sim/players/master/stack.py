"""Working memory for a kernel that is handed none, such as a policy that threads share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic

from dealkit.jit.kernel import Record

_ALIGNMENT = 16


def _on_stack(_typing: Any, dtype: Any) -> Any:
    """A zeroed record that lasts until the calling kernel returns."""

    def emit(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        record = cgutils.alloca_once(builder, context.get_data_type(dtype.dtype))
        record.align = _ALIGNMENT
        cgutils.memset(builder, record, cgutils.intp_t(dtype.dtype.size), 0)
        return record

    return dtype.dtype(dtype), emit


on_stack: Callable[[np.dtype[np.void]], Record] = intrinsic(_on_stack)
