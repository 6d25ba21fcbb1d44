"""Machine instructions that Numba does not offer: bit counts, and vectors held in registers.

Numba's own vectoriser keeps sums in memory and never multiplies 16-bit pairs. These are portable LLVM vector
operations, but for one AVX2 instruction that has a portable twin with the same result.
"""

import operator
from collections.abc import Callable
from typing import Any, Final

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

AVX2_WORDS: Final = 16  # 16-bit lanes in one register
_I16, _I32, _I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)


class Lanes(types.Type):
    """The Numba type of a vector of `count` numbers. It has `+` and `*`, lane by lane."""

    def __init__(self, element: Any, count: int) -> None:
        self.element = element
        self.count = count
        super().__init__(f"Lanes({element}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.element).get_value_type(), lanes.count))


def _instruction(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Makes `emit(context, builder, signature, *values)` callable from kernels; `result` maps argument types."""

    def define(emit: Callable[..., Any]) -> Any:
        def typed(*arguments: Any) -> Any:
            return result(*arguments)(*arguments), lambda context, builder, signature, values: emit(
                context, builder, signature, *values
            )

        by_arity: dict[int, Callable[..., Any]] = {
            1: lambda typing, a: typed(a),
            2: lambda typing, a, b: typed(a, b),
            3: lambda typing, a, b, c: typed(a, b, c),
            4: lambda typing, a, b, c, d: typed(a, b, c, d),
        }
        return intrinsic(by_arity[result.__code__.co_argcount])

    return define


def _is_float(vector: Any) -> bool:
    return isinstance(vector.type.element, ir.FloatType)


def _address(context: Any, builder: Any, array_type: Any, array: Any, pointee: Any) -> Any:
    return builder.bitcast(context.make_array(array_type)(context, builder, array).data, pointee.as_pointer())


def _pick(builder: Any, first: Any, lanes: Any, second: Any = None) -> Any:
    chosen = list(lanes)
    return builder.shuffle_vector(first, second or first, ir.Constant(ir.VectorType(_I32, len(chosen)), chosen))


def _splat(builder: Any, value: Any, count: int) -> Any:
    single = builder.insert_element(ir.Constant(ir.VectorType(value.type, 1), None), value, _I32(0))
    return _pick(builder, single, [0] * count)


def _as_bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), _I64)


def _above(builder: Any, words: Any, limit: Any) -> Any:
    return builder.icmp_signed(">", words, _splat(builder, builder.trunc(limit, _I16), words.type.count))


@_instruction(lambda mask: types.int64)
def count_bits(context: Any, builder: Any, signature: Any, mask: Any) -> Any:
    return builder.ctpop(context.cast(builder, mask, signature.args[0], types.int64))


@_instruction(lambda mask: types.int64)
def lowest_bit(context: Any, builder: Any, signature: Any, mask: Any) -> Any:
    """The number of the lowest set bit; 64 for none."""
    return builder.cttz(context.cast(builder, mask, signature.args[0], types.int64), cgutils.false_bit)


@_instruction(lambda target, source: types.none)
def copy_record(context: Any, builder: Any, signature: Any, target: Any, source: Any) -> Any:
    """One memcpy, where assignment would move a byte at a time."""
    cgutils.raw_memcpy(builder, target, source, _I64(signature.args[0].size), 1)
    return context.get_dummy_value()


def loader(count: int) -> Any:
    """An instruction that loads the first `count` numbers of a contiguous array."""

    @_instruction(lambda array: Lanes(array.dtype, count))
    def load(context: Any, builder: Any, signature: Any, array: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(_address(context, builder, signature.args[0], array, vector), align=1)

    return load


@_instruction(lambda array, vector: types.none)
def store(context: Any, builder: Any, signature: Any, array: Any, vector: Any) -> Any:
    builder.store(vector, _address(context, builder, signature.args[0], array, vector.type), align=1)
    return context.get_dummy_value()


@_instruction(lambda left, right: left)
def _add(context: Any, builder: Any, signature: Any, left: Any, right: Any) -> Any:
    return builder.fadd(left, right) if _is_float(left) else builder.add(left, right)


@_instruction(lambda left, right: left)
def _multiply(context: Any, builder: Any, signature: Any, left: Any, right: Any) -> Any:
    if not isinstance(signature.args[1], Lanes):
        number = context.cast(builder, right, signature.args[1], signature.args[0].element)
        right = _splat(builder, number, left.type.count)
    return builder.fmul(left, right) if _is_float(left) else builder.mul(left, right)


def _define_operator(symbol: Any, instruction: Any) -> None:
    @overload(symbol, jit_options={"forceinline": True, "_nrt": False})
    def implementation(left, right):  # type: ignore[no-untyped-def]  # Numba wants it to match the lambda
        return (lambda left, right: instruction(left, right)) if isinstance(left, Lanes) else None


_define_operator(operator.add, _add)
_define_operator(operator.iadd, _add)
_define_operator(operator.mul, _multiply)


@_instruction(lambda integers: integers)
def rectify(context: Any, builder: Any, signature: Any, integers: Any) -> Any:
    zero = ir.Constant(integers.type, None)
    return builder.select(builder.icmp_signed(">", integers, zero), integers, zero)


@_instruction(lambda integers: Lanes(types.float32, integers.count))
def to_floats(context: Any, builder: Any, signature: Any, integers: Any) -> Any:
    return builder.sitofp(integers, context.get_value_type(signature.return_type))


@_instruction(lambda vector: vector.element)
def total(context: Any, builder: Any, signature: Any, vector: Any) -> Any:
    """Adds the lanes (a power of two) by halves: a fixed order, so every processor rounds alike."""
    while (count := vector.type.count) > 1:
        halves = (_pick(builder, vector, range(count // 2)), _pick(builder, vector, range(count // 2, count)))
        vector = builder.fadd(*halves) if _is_float(vector) else builder.add(*halves)
    return builder.extract_element(vector, _I32(0))


@_instruction(lambda number: Lanes(types.int16, AVX2_WORDS))
def in_every_lane(context: Any, builder: Any, signature: Any, number: Any) -> Any:
    return _splat(builder, context.cast(builder, number, signature.args[0], types.int16), AVX2_WORDS)


@_instruction(lambda left, right, if_above, otherwise: if_above)
def by_order(context: Any, builder: Any, signature: Any, left: Any, right: Any, if_above: Any, otherwise: Any) -> Any:
    """`if_above` in the lanes where `left` exceeds `right`."""
    return builder.select(builder.icmp_signed(">", left, right), if_above, otherwise)


@_instruction(lambda words, limit, kept: kept)
def where_above(context: Any, builder: Any, signature: Any, words: Any, limit: Any, kept: Any) -> Any:
    """`kept` in the lanes where `words` exceeds `limit`, and zero elsewhere."""
    return builder.select(_above(builder, words, limit), kept, ir.Constant(kept.type, None))


@_instruction(lambda words, limit: types.int64)
def lanes_above(context: Any, builder: Any, signature: Any, words: Any, limit: Any) -> Any:
    """A bit for each lane where `words` exceeds `limit`."""
    return _as_bits(builder, _above(builder, words, limit))


@_instruction(lambda rectified: types.int64)
def active_dwords(context: Any, builder: Any, signature: Any, rectified: Any) -> Any:
    """A bit for each 32 bits of a rectified vector that are not zero: a pair of 16-bit lanes, or one wide lane."""
    lanes = signature.args[0]
    dwords = ir.VectorType(_I32, lanes.count * lanes.element.bitwidth // 32)
    return _as_bits(builder, builder.icmp_signed(">", builder.bitcast(rectified, dwords), ir.Constant(dwords, None)))


@_instruction(lambda weights, inputs, pair: Lanes(types.int32, weights.count // 2))
def pair_products(context: Any, builder: Any, signature: Any, weights: Any, inputs: Any, pair: Any) -> Any:
    """Lane i is weights[2i] * inputs[2 pair] + weights[2i + 1] * inputs[2 pair + 1], for a 16-bit array `inputs`."""
    both = builder.load(builder.gep(_address(context, builder, signature.args[1], inputs, _I32), [pair]), align=1)
    words, dwords = ir.VectorType(_I16, AVX2_WORDS), ir.VectorType(_I32, AVX2_WORDS // 2)
    repeated = builder.bitcast(_splat(builder, both, dwords.count), words)

    def multiply(block: Any) -> Any:
        if "+avx2" in context.codegen().magic_tuple()[2]:
            signature = ir.FunctionType(dwords, [words, words])
            pmaddwd = cgutils.get_or_insert_function(builder.module, signature, "llvm.x86.avx2.pmadd.wd")
            return builder.call(pmaddwd, [block, repeated])
        wide = ir.VectorType(_I32, AVX2_WORDS)
        products = builder.mul(builder.sext(block, wide), builder.sext(repeated, wide))
        return builder.add(*(_pick(builder, products, range(first, AVX2_WORDS, 2)) for first in (0, 1)))

    starts = range(0, weights.type.count, AVX2_WORDS)
    parts = [multiply(_pick(builder, weights, range(start, start + AVX2_WORDS))) for start in starts]
    while len(parts) > 1:
        pairs = zip(parts[::2], parts[1::2], strict=True)
        parts = [_pick(builder, low, range(2 * low.type.count), high) for low, high in pairs]
    return parts[0]
