"""Rows of a float32 matrix as SIMD values, which numba does not offer.

A row's width is part of its type, so every operation is unrolled, without the alias checks and scalar tail
that the compiler puts around a loop. The code is LLVM's own, and so serves for any processor.
"""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 8  # floats in a register of AVX2
MOST_LANES = 16 if binding.get_host_cpu_features().get("avx512f") else LANES  # in one of this processor
LINE = 16  # floats in a cache line

_INT, _FLOAT = ir.IntType(32), ir.FloatType()
_FUSED = ("contract",)
_operation: Any = intrinsic(prefer_literal=True)  # callers leave out the first argument


class SimdRow(types.Type):
    """The numba type of a row that is held in this many registers, each of so many lanes."""

    def __init__(self, registers: int, lanes: int) -> None:
        self.registers, self.lanes = registers, lanes
        super().__init__(f"SimdRow({registers}, {lanes})")

    @property
    def register(self) -> Any:
        """LLVM's type for one register."""
        return ir.VectorType(_FLOAT, self.lanes)


@register_model(SimdRow)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: SimdRow) -> None:
        super().__init__(manager, row, ir.ArrayType(row.register, row.registers))


def _addresses(context: Any, builder: Any, signature: Any, values: Any, row: SimdRow) -> list[Any]:
    """Of each register's part of `matrix[row, column:]`, named by the first three arguments."""
    matrix = signature.args[0]
    array = context.make_array(matrix)(context, builder, values[0])
    index = [context.cast(builder, values[n], signature.args[n], types.intp) for n in (1, 2)]
    first = cgutils.get_item_pointer(context, builder, matrix, array, index)
    start = builder.bitcast(first, row.register.as_pointer())
    return [builder.gep(start, [_INT(n)]) for n in range(row.registers)]


def _shuffle(builder: Any, register: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(register, register, ir.VectorType(_INT, len(lanes))(lanes))


@_operation
def zeros(_typing: Any, registers: Any, lanes: Any) -> Any:
    """A row of zeros. Both numbers must be constants."""
    kind = SimdRow(registers.literal_value, lanes.literal_value)

    def generate(_context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        return cgutils.pack_array(builder, [kind.register(None)] * kind.registers)

    return kind(registers, lanes), generate


@_operation
def load(_typing: Any, matrix: Any, row: Any, column: Any, registers: Any, lanes: Any) -> Any:
    """The start of `matrix[row, column:]`. The numbers of registers and lanes must be constants."""
    kind = SimdRow(registers.literal_value, lanes.literal_value)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        addresses = _addresses(context, builder, signature, values, kind)
        return cgutils.pack_array(builder, [builder.load(address, align=4) for address in addresses])

    return kind(matrix, row, column, registers, lanes), generate


@_operation
def store(_typing: Any, matrix: Any, row: Any, column: Any, value: Any) -> Any:
    """Write the value at the start of `matrix[row, column:]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        addresses = _addresses(context, builder, signature, values, value)
        for part, address in zip(cgutils.unpack_tuple(builder, values[3]), addresses, strict=True):
            builder.store(part, address, align=4)

    return types.void(matrix, row, column, value), generate


@_operation
def prefetch(_typing: Any, matrix: Any, row: Any, column: Any, registers: Any) -> Any:
    """Start to bring into the cache what `load` would read, in registers of `LANES`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        to_write, keep_close, is_data = _INT(1), _INT(3), _INT(1)
        addresses = _addresses(context, builder, signature, values, SimdRow(registers.literal_value, LANES))
        for address in addresses[:: LINE // LANES]:
            builder.call(hint, [builder.bitcast(address, cgutils.voidptr_t), to_write, keep_close, is_data])

    return types.void(matrix, row, column, registers), generate


@_operation
def add_scaled(_typing: Any, base: Any, factor: Any, other: Any) -> Any:
    """`base + factor * other`."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        first = builder.insert_element(base.register(None), values[1], _INT(0))
        factors = _shuffle(builder, first, [0] * base.lanes)
        parts = zip(*(cgutils.unpack_tuple(builder, row) for row in values[::2]), strict=True)
        sums = [builder.fadd(a, builder.fmul(factors, b, flags=_FUSED), flags=_FUSED) for a, b in parts]
        return cgutils.pack_array(builder, sums)

    return base(base, types.float32, other), generate


@_operation
def dot(_typing: Any, left: Any, right: Any) -> Any:
    """The dot product of two rows of equal width."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        parts = zip(*(cgutils.unpack_tuple(builder, row) for row in values), strict=True)
        terms = [builder.fmul(a, b, flags=_FUSED) for a, b in parts]
        sums = terms[:3]  # several running sums, so that none waits for the last addition
        for n, term in enumerate(terms[3:]):
            sums[n % 3] = builder.fadd(sums[n % 3], term, flags=_FUSED)
        total = sums.pop()
        for part in sums:
            total = builder.fadd(total, part)
        distance = left.lanes
        while distance := distance // 2:
            total = builder.fadd(total, _shuffle(builder, total, [n ^ distance for n in range(left.lanes)]))
        return builder.extract_element(total, _INT(0))

    return types.float32(left, right), generate
