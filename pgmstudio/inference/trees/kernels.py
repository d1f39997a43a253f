"""The inner loops: what one clique sends towards the root, and what it sends back.

All tables lie in one array, `work`. A clique is never stored. Its separator's slot has the places of its
`left` and `right` tables, and from `first_offset` on come five lists that say where its cells lie in them:

    rows     (left)   one for each state of the shared and the left-only variables
    terms    (left)   one for each state of the summed variables
    blocks   (right)  one for each state of the shared variables
    terms    (right)
    columns  (right)  one for each state of the right-only variables

So a clique is a batch of matrix products. Where there are enough columns they are copied side by side, for
vector instructions, and zeros on the left are skipped. Otherwise each cell of the separator is one row and
one block, with a single column.

Findings often leave a table with one cell. The separator is then a multiple of the other table, and needs no
lists. It is marked by having no columns.
"""

import math

from numpy import uint64 as at  # An unsigned index needs no test for counting from the end.

from pgmstudio.inference.jit import kernel, vectorised
from pgmstudio.inference.layout import Offsets, Record
from pgmstudio.model import Floats

# How much of the right table is worked on at a time, to stay in the processor's nearest cache.
_TILE_COLUMNS = 256


@kernel
def fill(work: Floats, start: int, count: int, value: float) -> None:
    for cell in range(count):
        work[at(start + cell)] = value


@vectorised
def multiply_columns(
    work: Floats, offsets: Offsets, slot: Record, back: bool, left_sums: int, tile: int
) -> None:
    """Fills the separator. Going `back`, sums the left table's ratios and puts the right's in its place."""
    left, separator, terms, columns = slot.left, slot.place, slot.terms, slot.columns
    first_row = slot.first_offset
    first_left_term = first_row + slot.rows
    first_block = first_left_term + terms
    first_right_term = first_block + slot.blocks
    height = slot.rows // slot.blocks
    for block in range(slot.blocks):
        right = slot.right + offsets[at(first_block + block)]
        for column in range(0, columns, _TILE_COLUMNS):
            width = columns - column if columns - column < _TILE_COLUMNS else _TILE_COLUMNS
            first_column = first_right_term + terms + column
            sums = tile + width
            for term in range(terms):
                source = right + offsets[at(first_right_term + term)]
                for step in range(width):
                    work[at(tile + step)] = work[at(source + offsets[at(first_column + step)])]
                    work[at(sums + step)] = 0
                left_term = offsets[at(first_left_term + term)]
                for row in range(block * height, (block + 1) * height):
                    cell = left_term + offsets[at(first_row + row)]
                    weight = work[at(left + cell)]
                    if weight == 0:
                        continue
                    target = separator + row * columns + column
                    if back:
                        total = 0.0
                        for step in range(width):
                            ratio = work[at(target + step)]
                            total += ratio * work[at(tile + step)]
                            work[at(sums + step)] += ratio * weight
                        work[at(left_sums + cell)] += total
                    else:
                        for step in range(width):
                            work[at(target + step)] += weight * work[at(tile + step)]
                if back:
                    for step in range(width):
                        ratio = work[at(sums + step)]
                        work[at(source + offsets[at(first_column + step)])] = (
                            ratio if work[at(tile + step)] else 0.0
                        )


@kernel
def multiply_by_cell(work: Floats, slot: Record, back: bool) -> None:
    """Fills the separator from the table at `right` and the cell at `left`, or replaces both with ratios."""
    separator, whole, factor, total = slot.place, slot.right, work[at(slot.left)], 0.0
    source, target = (separator, whole) if back else (whole, separator)
    for cell in range(slot.count):
        value = work[at(source + cell)]
        total += value * work[at(target + cell)]
        work[at(target + cell)] = value * factor
    if back:
        work[at(slot.left)] = total


@kernel
def take_logs(work: Floats, slot: Record) -> None:
    for cell in range(slot.place, slot.place + slot.count):
        work[at(cell)] = math.log(work[at(cell)])


@kernel
def _log_sum(one: float, other: float) -> float:
    if one < other:
        one, other = other, one
    return one if other == -math.inf else one + math.log1p(math.exp(other - one))


@kernel
def multiply_cells(
    work: Floats, offsets: Offsets, slot: Record, back: bool, logs: bool, left_sums: int, right_sums: int
) -> None:
    """Fills the separator. Going `back`, adds up both tables' ratios."""
    left, right, separator, rows, terms = slot.left, slot.right, slot.place, slot.rows, slot.terms
    first_row = slot.first_offset
    first_block = first_row + rows + terms
    for term in range(terms):
        left_term, right_term = offsets[at(first_row + rows + term)], offsets[at(first_block + rows + term)]
        for row in range(rows):
            in_left = left_term + offsets[at(first_row + row)]
            in_right = right_term + offsets[at(first_block + row)]
            one, other = work[at(left + in_left)], work[at(right + in_right)]
            cell = work[at(separator + row)]
            if back:
                to_left, to_right = at(left_sums + in_left), at(right_sums + in_right)
                work[to_left] = (
                    _log_sum(work[to_left], cell + other) if logs else work[to_left] + cell * other
                )
                work[to_right] = _log_sum(work[to_right], cell + one) if logs else work[to_right] + cell * one
            else:
                work[at(separator + row)] = _log_sum(cell, one + other) if logs else cell + one * other


@kernel
def replace_possible(work: Floats, slot: Record, source: int, zero: float) -> None:
    """Overwrites a table's cells that are not zero. This is Hugin's rule that 0/0 is 0."""
    place = slot.place
    for cell in range(slot.count):
        value = work[at(source + cell)]
        work[at(place + cell)] = value if work[at(place + cell)] != zero else zero


@kernel
def extremes(work: Floats, slot: Record, zero: float) -> tuple[float, float]:
    """A table's smallest cell that is not zero, and its largest."""
    low, high = math.inf, zero
    for cell in range(slot.count):
        value = work[at(slot.place + cell)]
        high = value if value > high else high
        value = math.inf if value == zero else value
        low = value if value < low else low
    return low, high


@kernel
def divide_by_scale(work: Floats, slot: Record, logs: bool) -> None:
    place, scale = slot.place, slot.scale
    for cell in range(slot.count):
        value = work[at(place + cell)]
        work[at(place + cell)] = value - scale if logs else value / scale
