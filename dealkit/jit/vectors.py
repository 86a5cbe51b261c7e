"""Short vectors that live in SIMD registers. They work inside kernels only.

numba vectorises a loop over an array through memory, and only if it can rule out overlaps. A vector
is a value, so a running sum stays in registers. LLVM fits it to whatever the processor has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

Vector = Any


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, lanes: int) -> None:
        self.element, self.lanes = element, lanes
        super().__init__(f"vector({element} x {lanes})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _address(context: Any, builder: Any, array_type: Any, array: Any, vector: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(data, context.get_value_type(vector).as_pointer())


def _load(_typing: Any, array: Any, model: Any) -> Any:
    """The first items of a contiguous array: as many as `model`, a field of a record, has."""
    vector = _VectorType(array.dtype, model.shape[-1])

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, args[0], vector), align=1)

    return vector(array, model), emit


def _store(_typing: Any, array: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        builder.store(args[1], _address(context, builder, array, args[0], vector), align=1)

    return (types.void(array, vector), emit) if array.dtype == vector.element else None


def _add_scaled(_typing: Any, total: Any, vector: Any, factor: Any) -> Any:
    """`total + vector * factor`. Integers are widened to those of `total` first."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        factors = args[1].type(ir.Undefined)
        scalar = context.cast(builder, args[2], factor, vector.element)
        factors = builder.insert_element(factors, scalar, cgutils.int32_t(0))
        every_lane = ir.VectorType(cgutils.int32_t, vector.lanes)(None)
        factors = builder.shuffle_vector(factors, factors, every_lane)
        if isinstance(total.element, types.Float):
            product = builder.fmul(args[1], factors, flags=["contract"])
            return builder.fadd(args[0], product, flags=["contract"])
        wide = args[0].type
        product = builder.mul(builder.sext(args[1], wide), builder.sext(factors, wide))
        return builder.add(args[0], product)

    return total(total, vector, factor), emit


def _lanewise(emit: Callable[[Any, Any, Any], Any]) -> Callable[[Vector, Vector], Vector]:
    def typed(_typing: Any, left: Any, right: Any) -> Any:
        return left(left, left), lambda _c, builder, _s, args: emit(builder, *args)

    operation: Callable[[Vector, Vector], Vector] = intrinsic(typed)
    return operation


load: Callable[[Any, Any], Vector] = intrinsic(_load)
store: Callable[[Any, Vector], None] = intrinsic(_store)
add_scaled: Callable[[Vector, Vector, Any], Vector] = intrinsic(_add_scaled)

# For integers.
add = _lanewise(lambda builder, a, b: builder.add(a, b))
least = _lanewise(lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
greatest = _lanewise(lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b))
