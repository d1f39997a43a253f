"""Collecting once more, for many sets of extra findings side by side.

Each cell of a table that they bear on has a lane for each set, in `stack`. Other tables, the scales and the
lists of offsets that `kernels` describes stay as collecting left them.

With `paired` lanes, the second of each pair holds by how much a larger number exceeds the first.
"""

from numpy import int64
from numpy import uint64 as at

from pgmstudio.inference.jit import entry, inlined, vectorised
from pgmstudio.inference.layout import Integers, Record, Shape, Workspace
from pgmstudio.inference.trees.kernels import fill
from pgmstudio.model import Floats


@inlined
def _add(stack: Floats, target: int, width: int, paired: bool, weight: float, one: int, other: int) -> None:
    """Adds the product of a weight and the lanes at `one` and, unless that is negative, at `other`."""
    if other < 0:
        for lane in range(width):
            stack[at(target + lane)] += weight * stack[at(one + lane)]
    elif paired:
        for lane in range(0, width, 2):
            below, more = stack[at(one + lane)], stack[at(one + lane + 1)]
            other_below, other_more = stack[at(other + lane)], stack[at(other + lane + 1)]
            stack[at(target + lane)] += weight * below * other_below
            stack[at(target + lane + 1)] += weight * (more * (other_below + other_more) + below * other_more)
    else:
        for lane in range(width):
            stack[at(target + lane)] += weight * stack[at(one + lane)] * stack[at(other + lane)]


@vectorised
def _multiply(
    stack: Floats, width: int, paired: bool, index: int, table: Record, places: Integers, space: Workspace
) -> None:
    work, offsets, slot = space.work, space.offsets, space.slots[index]
    on_left, on_right = space.slots[table.left], space.slots[table.right]
    left_lanes, right_lanes, scale = places[table.left], places[table.right], 1 / slot.scale
    left_terms = slot.first_offset + slot.rows
    blocks = left_terms + slot.terms
    right_terms = blocks + slot.blocks
    listed = slot.columns > 0
    rows, columns = (slot.rows, slot.columns) if listed else (slot.count, 1)
    for row in range(rows):
        block = row // (rows // slot.blocks) if listed and slot.blocks < rows else row
        for column in range(columns):
            target = (places[index] + row * columns + column) * width
            fill(stack, target, width, 0.0)
            for term in range(slot.terms):
                left, right = row * (on_left.count > 1), row * (on_right.count > 1)
                if listed:
                    left = int64(offsets[at(slot.first_offset + row)]) + offsets[at(left_terms + term)]
                    right = int64(offsets[at(blocks + block)]) + offsets[at(right_terms + term)]
                    right += offsets[at(right_terms + slot.terms + column)]
                one, other = work[at(on_left.place + left)], work[at(on_right.place + right)]
                if one == 0 or other == 0:
                    continue
                left, right = (left_lanes + left) * width, (right_lanes + right) * width
                if left_lanes < 0:
                    weight, left, right = scale * one, right, -1
                elif right_lanes < 0:
                    weight, right = scale * other, -1
                else:
                    weight = scale
                _add(stack, target, width, paired, weight, left, right)


@entry
def reweigh(
    stack: Floats,
    terms: Floats,
    paired: bool,
    weights: Floats,
    order: Integers,
    places: Integers,
    first_variable: int,
    shape: Shape,
    space: Workspace,
) -> None:
    """Fills the tables in `order`. `terms` has axes `(state, lane)`, and `weights` is as it was collected."""
    width = terms.shape[1]
    for index in order:
        table = shape.tables[index]
        if table.left >= 0:
            _multiply(stack, width, paired, index, table, places, space)
            continue
        cell, variable = 0, index - first_variable
        for state in range(shape.first_state[variable], shape.first_state[variable + 1]):
            if weights[state] > 0:
                weight = space.work[space.slots[index].place + cell]
                for lane in range(width):
                    stack[(places[index] + cell) * width + lane] = weight * terms[state, lane]
                cell += 1
