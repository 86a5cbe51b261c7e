"""Short vectors of integers that live in SIMD registers. They work inside kernels only.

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


def _zeros(_typing: Any, model: Any) -> Any:
    """A vector like a row of `model`, a field of a record."""
    vector = _VectorType(model.dtype, model.shape[-1])
    return vector(model), lambda context, *_: context.get_value_type(vector)(None)


def _spread(builder: Any, vector: Any, lane: int, lanes: int) -> Any:
    """One lane of a vector, in every lane of another."""
    return builder.shuffle_vector(vector, vector, ir.VectorType(cgutils.int32_t, lanes)(lane))


def _add_product(_typing: Any, total: Any, vector: Any, matrix: Any) -> Any:
    """`total + vector @ matrix`, for a contiguous matrix. Its items are widened to `total`'s."""
    row = _VectorType(matrix.dtype, total.lanes)

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        sums, rows = args[0], _address(context, builder, matrix, args[2], row)
        items = builder.bitcast(rows, context.get_value_type(row.element).as_pointer())
        for lane in range(vector.lanes):
            start = builder.gep(items, [cgutils.intp_t(lane * row.lanes)])
            weights = builder.load(builder.bitcast(start, rows.type), align=1)
            factors = builder.sext(_spread(builder, args[1], lane, row.lanes), sums.type)
            sums = builder.add(sums, builder.mul(builder.sext(weights, sums.type), factors))
        return sums

    return total(total, vector, matrix), emit


def _dot(_typing: Any, left: Any, right: Any) -> Any:
    """In 32 bits, which is exact whenever the result fits them."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        wide = ir.VectorType(ir.IntType(32), left.lanes)
        products = builder.mul(*(builder.sext(vector, wide) for vector in args))
        add_up = ir.FunctionType(wide.element, [wide])
        name = f"llvm.vector.reduce.add.v{left.lanes}i32"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, add_up, name), [products]
        )

    return types.int32(left, right), emit


def _shifted(_typing: Any, vector: Any, bits: Any) -> Any:
    """Each lane shifted right, by a constant."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.ashr(args[0], args[0].type(bits.literal_value))

    return (vector(vector, bits), emit) if isinstance(bits, types.IntegerLiteral) else None


def _resized(element: Any, cast: str) -> Callable[[Vector], Vector]:
    def typed(_typing: Any, vector: Any) -> Any:
        result = _VectorType(element, vector.lanes)
        return result(vector), lambda context, builder, _s, args: getattr(builder, cast)(
            args[0], context.get_value_type(result)
        )

    operation: Callable[[Vector], Vector] = intrinsic(typed)
    return operation


def _first_lane(_typing: Any, vector: Any) -> Any:
    return vector.element(vector), lambda _c, builder, _s, args: builder.extract_element(
        args[0], cgutils.int32_t(0)
    )


def _lanes_above(_typing: Any, vector: Any, limit: Any) -> Any:
    """A word with a bit for each lane that is above a constant."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        are_above = builder.icmp_signed(">", args[0], args[0].type(limit.literal_value))
        return builder.zext(builder.bitcast(are_above, ir.IntType(vector.lanes)), ir.IntType(64))

    return (types.int64(vector, limit), emit) if isinstance(limit, types.IntegerLiteral) else None


def _lanewise(emit: Callable[[Any, Any, Any], Any]) -> Callable[[Vector, Vector], Vector]:
    def typed(_typing: Any, left: Any, right: Any) -> Any:
        return left(left, left), lambda _c, builder, _s, args: emit(builder, *args)

    operation: Callable[[Vector, Vector], Vector] = intrinsic(typed)
    return operation


load: Callable[[Any, Any], Vector] = intrinsic(_load)
store: Callable[[Any, Vector], None] = intrinsic(_store)
zeros: Callable[[Any], Vector] = intrinsic(_zeros)
add_product: Callable[[Vector, Vector, Any], Vector] = intrinsic(_add_product)
dot: Callable[[Vector, Vector], int] = intrinsic(_dot)
shifted: Callable[[Vector, int], Vector] = intrinsic(prefer_literal=True)(_shifted)
lanes_above: Callable[[Vector, int], int] = intrinsic(prefer_literal=True)(_lanes_above)
first_lane: Callable[[Vector], int] = intrinsic(_first_lane)
widened, narrowed = _resized(types.int32, "sext"), _resized(types.int16, "trunc")

add = _lanewise(lambda builder, a, b: builder.add(a, b))
least = _lanewise(lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
greatest = _lanewise(lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b))
