"""Single machine instructions that numba does not offer. They work inside kernels only."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from dealkit.jit.kernel import inline


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typed(_context: Any, bits: Any) -> Any:
        return types.int64(types.int64), lambda _c, builder, _s, args: emit(builder, args[0])

    instruction: Callable[[int], int] = intrinsic(typed)
    return instruction


_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)

bit_count = _instruction(lambda builder, bits: builder.ctpop(bits))
lowest_bit = _instruction(lambda builder, bits: builder.cttz(bits, _ZERO_IS_DEFINED))
_leading_zeros = _instruction(lambda builder, bits: builder.ctlz(bits, _ZERO_IS_DEFINED))


@inline
def highest_bit(bits: int) -> int:
    """The place of the highest set bit, or -1 if there is none."""
    return 63 - _leading_zeros(bits)


@inline
def has_bit(bits: int, place: int) -> bool:
    return ((bits >> place) & 1) != 0


@inline
def without_lowest_bit(bits: int) -> int:
    return bits & (bits - 1)
