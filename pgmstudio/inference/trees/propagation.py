"""One propagation through a junction tree, in a single compiled call.

Lauritzen and Spiegelhalter (1988), in the Hugin form of Jensen, Lauritzen and Olesen (1990). Collecting
fills each separator. Distributing replaces it with Hugin's update ratio, its posterior over what it had
collected. As a clique is kept as its two tables, the division cancels and is never carried out.

Each table carries bounds on its cells. They prove that no product underflows, so that a zero always means
impossible. Where they cannot, the propagation gives up, to be repeated with logarithms.

The lean kernel has neither logarithms nor the loops for wide cliques. It is all that a small network needs,
and is compiled much sooner on the very first start.
"""

import math
from collections.abc import Callable

from pgmstudio.inference.interpreting import Prompt
from pgmstudio.inference.jit import any_bool, any_int, entry, inlined, kernel
from pgmstudio.inference.layout import Integers, Numbers, Record, Shape, Workspace
from pgmstudio.inference.trees.kernels import (
    divide_by_scale,
    extremes,
    fill,
    multiply_by_cell,
    multiply_cells,
    multiply_columns,
    replace_possible,
    take_logs,
)
from pgmstudio.inference.trees.slicing import enter, lay_out, list_cells, load_factor, load_findings
from pgmstudio.model import Floats

_SMALLEST_PRODUCT = 1e-290
# A table is looked through and rescaled only once its bounds have drifted this far.
_LOW, _HIGH = 1e-100, 1e15
_ABOVE_ZERO, _BELOW_ONE = math.ulp(0), math.nextafter(1, 0)


@inlined
def _collect(
    weights: Floats, logs: bool, wide: bool, numbers: Numbers, shape: Shape, space: Workspace
) -> float:
    work, slots = space.work, space.slots
    zero, back = -math.inf if logs else 0.0, any_bool(False)
    place = first_offset = any_int(0)
    log_total = 0.0
    for index in range(len(slots)):
        table, slot = shape.tables[index], slots[index]
        slot.place, slot.first_offset, slot.scale = place, first_offset, 1
        if table.left < 0:
            if index < len(numbers.smallest):
                slot.count = list_cells(table, weights, shape, space)
                load_factor(work, slot, numbers.values, numbers.first_value[index], space.offsets)
                if logs and numbers.smallest[index] > 0:
                    take_logs(work, slot)
                slot.low, slot.high = numbers.smallest[index], 1
            else:
                variable = index - len(numbers.smallest)
                load_findings(
                    work, slot, weights, shape.first_state[variable], shape.first_state[variable + 1]
                )
                if logs:
                    take_logs(work, slot)
        else:
            left, right = slots[table.left], slots[table.right]
            if logs or (left.count > 1 and right.count > 1):
                first_offset = lay_out(table, slot, logs or not wide, shape, space)
            else:
                slot.left = left.place if left.count == 1 else right.place
                slot.right = left.place + right.place - slot.left
                slot.count, slot.terms, slot.columns = left.count * right.count, 1, 0
            slot.low, slot.high = left.low * right.low, left.high * right.high * slot.terms
            if slot.low < _SMALLEST_PRODUCT and not logs:
                return math.nan
            if slot.columns == 0:
                multiply_by_cell(work, slot, back)
            elif wide and slot.columns > 1:
                fill(work, place, slot.count, zero)
                multiply_columns(work, space.offsets, slot, back, place, place + slot.count)
            else:
                fill(work, place, slot.count, zero)
                multiply_cells(work, space.offsets, slot, back, logs, place, place)
        if logs or slot.low < _LOW or slot.high > _HIGH or index == len(slots) - 1:
            low, slot.scale = extremes(work, slot, zero)
            if slot.scale == zero:
                return -math.inf
            divide_by_scale(work, slot, logs)
            slot.low, slot.high = low / slot.scale, 1
            log_total += slot.scale if logs else math.log(slot.scale)
        place += slot.count
    return log_total


@inlined
def _distribute(logs: bool, wide: bool, shape: Shape, space: Workspace) -> bool:
    work, slots = space.work, space.slots
    zero, one = (-math.inf, 0.0) if logs else (0.0, 1.0)
    back = any_bool(True)
    index = len(slots) - 1
    work[slots[index].place], slots[index].low_ratio = one, 1
    while shape.tables[index].left >= 0:
        table, slot = shape.tables[index], slots[index]
        left, right = slots[table.left], slots[table.right]
        if slot.scale != one:
            divide_by_scale(work, slot, logs)
        if not logs:
            low = slot.low_ratio / slot.scale
            if low < _LOW:
                low = extremes(work, slot, zero)[0]
            left.low_ratio, right.low_ratio = low * right.low, low * left.low
            if left.low_ratio < _SMALLEST_PRODUCT or right.low_ratio < _SMALLEST_PRODUCT:
                return False
        # The separators that lie further on have been distributed already, so their room is free.
        left_sums = slot.place + slot.count
        right_sums = left_sums + left.count
        index -= 1
        if slot.columns == 0:
            multiply_by_cell(work, slot, back)
            continue
        if wide and slot.columns > 1:
            fill(work, left_sums, left.count, zero)
            multiply_columns(work, space.offsets, slot, back, left_sums, right_sums)
        else:
            fill(work, left_sums, left.count + right.count, zero)
            multiply_cells(work, space.offsets, slot, back, logs, left_sums, right_sums)
            replace_possible(work, right, right_sums, zero)
        replace_possible(work, left, left_sums, zero)
    return True


@kernel
def _read(weights: Floats, first: int, end: int, work: Floats, slot: Record, logs: bool) -> None:
    """Turns one variable's weights into its posterior, which is 0 or 1 only where that is certain."""
    place, total, possible = slot.place, 0.0, 0
    for state in range(first, end):
        weight = weights[state]
        if weight > 0:
            ratio = work[place]
            place += 1
            belief = math.exp(math.log(weight) - slot.scale + ratio) if logs else weight / slot.scale * ratio
            if ratio != (-math.inf if logs else 0.0):
                possible += 1
                belief = belief if belief > _ABOVE_ZERO else _ABOVE_ZERO
            weights[state] = belief
            total += belief
    for state in range(first, end):
        belief = weights[state] / total
        weights[state] = _BELOW_ONE if belief == 1 and possible > 1 else belief


def _compiled(full: bool) -> Callable[[Floats, Integers, bool, bool, Numbers, Shape, Workspace], float]:
    """numba takes `full` for a constant, and drops the branches that it rules out."""

    @entry
    def propagate(
        weights: Floats,
        seen: Integers,
        in_logs: bool,
        distribute: bool,
        numbers: Numbers,
        shape: Shape,
        space: Workspace,
    ) -> float:
        """The logarithm of the findings' total weight: −∞ if impossible, NaN if it must be `in_logs`.

        `weights` has a likelihood for every state, and becomes the posteriors if `distribute` is set.
        `seen` lists a variable, its observed state, the next variable, and so on.
        """
        logs = in_logs if full else False
        if not enter(weights, seen, shape.first_state, space.sizes, space.lowest):
            return -math.inf
        log_total = _collect(weights, logs, full, numbers, shape, space)
        if not (distribute and log_total > -math.inf):
            return log_total
        if not _distribute(logs, full, shape, space):
            return math.nan
        for variable in range(len(space.sizes)):
            slot = space.slots[len(numbers.smallest) + variable]
            _read(
                weights, shape.first_state[variable], shape.first_state[variable + 1], space.work, slot, logs
            )
        return log_total

    return propagate


propagate, propagate_lean = _compiled(full=True), Prompt(_compiled(full=False))
