"""Tables cut down to the states that the findings leave possible, so that each finding shrinks the tree."""

import math

from numpy import uint64 as at

from pgmstudio.inference.jit import inlined, kernel
from pgmstudio.inference.layout import Integers, Offsets, Record, Shape, Workspace
from pgmstudio.model import Floats

_FEWEST_COLUMNS = 6


@kernel
def enter(weights: Floats, seen: Integers, first_state: Integers, sizes: Integers, lowest: Integers) -> bool:
    """Gives no weight to the rivals of the states seen, and says whether each variable has a state left."""
    for pair in range(0, len(seen), 2):
        first = first_state[seen[pair]]
        for state in range(first_state[seen[pair] + 1] - first):
            if state != seen[pair + 1]:
                weights[first + state] = 0
    for variable in range(len(sizes)):
        first, size, passed = first_state[variable], 0, 0
        for state in range(first, first_state[variable + 1]):
            size += weights[at(state)] > 0
            passed += size == 0
        if size == 0:
            return False
        sizes[variable], lowest[variable] = size, passed
    return True


@kernel
def list_cells(table: Record, weights: Floats, shape: Shape, space: Workspace) -> int:
    """Lists a factor's possible cells at the start of `offsets`, and returns how many they are."""
    offsets, first_state = space.offsets, shape.first_state
    corner, cells = 0, 1
    for axis in range(table.start, table.end):
        variable = at(shape.axes[at(axis)])
        corner = corner * (first_state[variable + at(1)] - first_state[variable]) + space.lowest[variable]
        cells *= space.sizes[variable]
    offsets[0] = corner
    count, stride, axis = 1, 1, table.end
    while count < cells:
        axis -= 1
        variable = at(shape.axes[at(axis)])
        first, end, listed = first_state[variable], first_state[variable + at(1)], count
        if space.sizes[variable] > 1:
            lowest = first + space.lowest[variable]
            for state in range(lowest + 1, end):
                if weights[at(state)] > 0:
                    for cell in range(listed):
                        offsets[at(count + cell)] = offsets[at(cell)] + (state - lowest) * stride
                    count += listed
        stride *= end - first
    return cells


@kernel
def load_factor(work: Floats, slot: Record, values: Floats, start: int, offsets: Offsets) -> None:
    """Copies the cells that `list_cells` has listed."""
    place = slot.place
    for cell in range(slot.count):
        work[at(place + cell)] = values[at(start + offsets[at(cell)])]


@kernel
def load_findings(work: Floats, slot: Record, weights: Floats, first: int, end: int) -> None:
    """Copies a variable's weights that are not zero, and notes their bounds."""
    place, count, low, high = slot.place, 0, math.inf, 0.0
    for state in range(first, end):
        weight = weights[at(state)]
        # A zero is written too, and then written over, which is quicker than a branch.
        work[at(place + count)] = weight
        count += weight > 0
        high = weight if weight > high else high
        weight = weight if weight > 0 else math.inf
        low = weight if weight < low else low
    slot.count, slot.low, slot.high = count, low, high


@kernel
def _set_strides(strides: Integers, table: Record, axes: Integers, sizes: Integers) -> None:
    stride = 1
    for axis in range(table.end - 1, table.start - 1, -1):
        variable = at(axes[at(axis)])
        strides[variable] = stride
        stride *= sizes[variable]


@kernel
def _list(
    offsets: Offsets, first: int, axes: Integers, start: int, end: int, sizes: Integers, strides: Integers
) -> int:
    """Lists where each state of some variables lies in a table, and returns the length of the list."""
    offsets[at(first)] = 0
    count = 1
    for axis in range(end - 1, start - 1, -1):
        variable = at(axes[at(axis)])
        size, stride = sizes[variable], strides[variable]
        for cell in range(count * (size - 1)):
            offsets[at(first + count + cell)] = offsets[at(first + cell)] + stride
        count *= size
    return count


@inlined
def lay_out(table: Record, slot: Record, by_cell: bool, shape: Shape, space: Workspace) -> int:
    """Writes the lists of offsets that `kernels` describes for a clique, and returns where they end."""
    _, offsets, slots, sizes, _, on_left, on_right = space
    axes, end = shape.axes, table.end
    columns = 1
    for axis in range(table.shared_end, end):
        variable = at(axes[at(axis)])
        on_left[variable] = on_right[variable] = 0
        if axis >= table.left_end:
            columns *= sizes[variable]
    _set_strides(on_left, shape.tables[table.left], axes, sizes)
    _set_strides(on_right, shape.tables[table.right], axes, sizes)
    narrow = by_cell or columns < _FEWEST_COLUMNS
    shared_end, left_end = (end, end) if narrow else (table.shared_end, table.left_end)

    first = slot.first_offset
    slot.rows = _list(offsets, first, axes, table.start, left_end, sizes, on_left)
    first += slot.rows
    slot.terms = _list(offsets, first, axes, end, table.summed_end, sizes, on_left)
    first += slot.terms
    slot.blocks = _list(offsets, first, axes, table.start, shared_end, sizes, on_right)
    first += slot.blocks
    first += _list(offsets, first, axes, end, table.summed_end, sizes, on_right)
    slot.columns = _list(offsets, first, axes, left_end, end, sizes, on_right)
    first += slot.columns
    slot.left, slot.right = slots[table.left].place, slots[table.right].place
    slot.count = slot.rows * slot.columns
    return int(first)
