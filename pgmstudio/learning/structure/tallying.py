"""The counting kernel of the scores.

It counts many families in the same packed rows: from bits where a table is small, and row by row otherwise.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from pgmstudio.inference.jit import inlined, kernel
from pgmstudio.learning.structure.packing import BIT_CELLS, Ints, Rows

SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


def _popcount(context: Any, word: Any) -> Any:
    return types.uint64(types.uint64), lambda context, builder, signature, given: builder.ctpop(given[0])


_ones: Any = intrinsic(_popcount)


@kernel
def _split_bits(rows: Rows, members: Ints) -> int:
    """Makes a mask for each combination of the members that occurs. Returns how many, or 0 if too many."""
    masks, shifts = 1, rows.shifts
    for depth in range(len(members) + 1):
        node = members[depth - 1] if depth else len(rows.sizes) - 1
        size, made, side = rows.sizes[node], 0, (len(members) - depth) & 1
        if rows.first_bits[node] < 0 or masks * size > BIT_CELLS:
            return 0
        for mask in range(masks):
            cell = rows.mask_cells[1 - side, mask] * size if depth else 0
            for state in range(size):
                shown = rows.bits[rows.first_bits[node] + state]
                whole, part = rows.masks[1 - side, mask] if depth else shown, rows.masks[side, made]
                cases = np.uint64(0)
                for word in range(len(shifts)):
                    both = whole[word] & shown[word]
                    part[word] = both
                    cases += _ones(both) << shifts[word]
                rows.mask_cases[made], rows.mask_cells[side, made] = cases, cell + state
                made += int(cases > 0)
        masks = made
    return masks


@kernel
def _from_bits(rows: Rows, masks: int, node: int) -> int:
    found, shifts, size = 0, rows.shifts, rows.sizes[node]
    for mask in range(masks):
        within, left = rows.masks[0, mask], rows.mask_cases[mask]
        for state in range(size):
            cases = left
            if state < size - 1:
                shown, ones = rows.bits[rows.first_bits[node] + state], np.uint64(0)
                for word in range(len(shifts)):
                    ones += _ones(within[word] & shown[word]) << shifts[word]
                cases = float(ones)
            rows.found_cells[found], rows.found_cases[found] = rows.mask_cells[0, mask] * size + state, cases
            found += int(cases > 0)
            left -= cases
            if left == 0:
                break
    return found


@kernel
def _index_rows(rows: Rows, members: Ints, combinations: float) -> None:
    """Gives each row the number of its combination of the members, or a hash where that would overflow."""
    cells = rows.cells
    for row in range(len(cells)):
        cells[row] = 0
    for member in members:
        column = rows.codes[member]
        radix = np.uint64(rows.sizes[member]) if combinations < 2.0**32 else SCRAMBLE
        for row in range(len(cells)):
            cells[row] = cells[row] * radix + np.uint64(column[row])


@kernel
def _from_rows(rows: Rows, node: int, combinations: float) -> int:
    """A table with more cells than there could be rows to fill is kept as a hash table."""
    cells, table, weights, keys = rows.cells, rows.table, rows.weights, rows.table_keys
    column, size, last = rows.codes[node], np.uint64(rows.sizes[node]), np.uint64(len(table) - 1)
    dense = combinations <= len(table)
    if dense:
        for row in range(len(cells)):
            table[cells[row] * size + np.uint64(column[row])] += weights[row]
    else:
        for row in range(len(cells)):
            key = cells[row] * size + np.uint64(column[row])
            slot = (key * SCRAMBLE >> np.uint64(32)) & last
            while table[slot] > 0 and keys[slot] != key:
                slot = (slot + np.uint64(1)) & last
            keys[slot] = key
            table[slot] += weights[row]
    found = 0
    for cell in range(int(combinations) if dense else len(table)):
        if table[cell] > 0:
            rows.found_cells[found] = cell if dense else np.int64(keys[cell])
            rows.found_cases[found], table[cell] = table[cell], 0
            found += 1
    return found


@inlined
def tally(rows: Rows, members: Ints, node: int, fresh: bool) -> int:
    """Lists in `found_cells` and `found_cases` the combinations of the members and the node that occur.

    Returns how many. Unless `fresh`, the members are those of the last call, whose work is used again.
    """
    if fresh:
        rows.ready[0], rows.ready[1] = _split_bits(rows, members), 0
    masks, size = rows.ready[0], rows.sizes[node]
    if masks and rows.first_bits[node] >= 0 and masks * (size - 1) <= BIT_CELLS:
        return _from_bits(rows, masks, node)
    combinations = 1.0
    for member in members:
        combinations *= rows.sizes[member]
    if not rows.ready[1]:
        _index_rows(rows, members, combinations)
        rows.ready[1] = 1
    return _from_rows(rows, node, combinations * size)
