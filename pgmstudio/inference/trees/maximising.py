"""Collecting in logarithms through a tree whose cliques each sum or maximise, and tracing the best way back.

Max-propagation is from Dawid, “Applications of a general propagation algorithm for probabilistic expert
systems” (1992). The tables and their lists of offsets are those that `kernels` describes.
"""

import math

from numpy import uint64 as at

from pgmstudio.inference.interpreting import Prompt
from pgmstudio.inference.jit import any_bool, any_int, entry, kernel
from pgmstudio.inference.layout import Integers, Numbers, Offsets, Record, Shape, Workspace
from pgmstudio.inference.trees.kernels import fill, take_logs
from pgmstudio.inference.trees.slicing import enter, lay_out, list_cells, load_factor, load_findings
from pgmstudio.model import Floats


@kernel
def _sums(table: Record, axes: Integers, maximised: Integers) -> bool:
    return bool(table.summed_end > table.end and not maximised[axes[table.end]])


@kernel
def _pass_over(work: Floats, offsets: Offsets, slot: Record, summing: bool) -> None:
    """Raises each cell of the separator to its largest term.

    With `summing`, that is done already, and all terms relative to it are added up just past the separator.
    """
    separator, count, rows, terms, columns = slot.place, slot.count, slot.rows, slot.terms, slot.columns
    left, first_row = slot.left, slot.first_offset
    first_block = first_row + rows + terms
    first_column = first_block + slot.blocks + terms
    height, tile = rows // slot.blocks, separator + 2 * count
    for term in range(terms):
        left_term = left + offsets[at(first_row + rows + term)]
        right_term = slot.right + offsets[at(first_block + slot.blocks + term)]
        if columns == 1 and not summing:
            for row in range(rows):
                value = work[at(left_term + offsets[at(first_row + row)])]
                value += work[at(right_term + offsets[at(first_block + row)])]
                best = work[at(separator + row)]
                work[at(separator + row)] = value if value > best else best
            continue
        for block in range(slot.blocks):
            source = right_term + offsets[at(first_block + block)]
            for column in range(columns):
                work[at(tile + column)] = work[at(source + offsets[at(first_column + column)])]
            for row in range(block * height, (block + 1) * height):
                weight, target = work[at(left_term + offsets[at(first_row + row)])], separator + row * columns
                if weight == -math.inf:
                    continue
                if summing:
                    for column in range(columns):
                        value = weight + work[at(tile + column)]
                        if value > -math.inf:
                            work[at(target + count + column)] += math.exp(value - work[at(target + column)])
                else:
                    for column in range(columns):
                        value, best = weight + work[at(tile + column)], work[at(target + column)]
                        work[at(target + column)] = value if value > best else best


@Prompt
@entry
def collect(weights: Floats, maximised: Integers, logs: Numbers, shape: Shape, space: Workspace) -> int:
    """Fills every table, and returns how many terms the cliques have. The findings must be possible."""
    work, slots = space.work, space.slots
    yes, no = any_bool(True), any_bool(False)
    enter(weights, maximised[:0], shape.first_state, space.sizes, space.lowest)
    place = first_offset = terms = any_int(0)
    for index in range(len(slots)):
        table, slot = shape.tables[index], slots[index]
        slot.place, slot.first_offset = place, first_offset
        variable = index - len(logs.smallest)
        if variable < 0:
            slot.count = list_cells(table, weights, shape, space)
            load_factor(work, slot, logs.values, logs.first_value[index], space.offsets)
        elif table.left < 0:
            first, end = shape.first_state[variable], shape.first_state[variable + 1]
            load_findings(work, slot, weights, first, end)
            take_logs(work, slot)
        else:
            first_offset = lay_out(table, slot, no, shape, space)
            terms += slot.terms
            fill(work, place, slot.count, -math.inf)
            _pass_over(work, space.offsets, slot, no)
            if slot.terms > 1 and _sums(table, shape.axes, maximised):
                fill(work, place + slot.count, slot.count, 0.0)
                _pass_over(work, space.offsets, slot, yes)
                for cell in range(place, place + slot.count):
                    work[at(cell)] += math.log(work[at(cell + slot.count)])
        place += slot.count
    return int(terms)


@Prompt
@entry
def trace(
    weights: Floats,
    maximised: Integers,
    shape: Shape,
    space: Workspace,
    turns: Integers,
    cells: Integers,
    losses: Floats,
    states: Integers,
) -> float:
    """Goes from the root to the maximised variables' `states`, and returns the root's value.

    Each clique takes its first best term, unless `turns` names another. Terms are numbered through all
    cliques from the root on, and `turns` ascends. For each term past the last turn's clique that was not
    taken, `losses` gets how much worse it is. The others get ∞. `cells` is room for each table's cell.
    """
    work, offsets, slots = space.work, space.offsets, space.slots
    fill(losses, any_int(0), len(losses), math.inf)
    for index in range(len(slots)):
        cells[index] = -1
    index = len(slots) - 1
    cells[index] = first_term = turn = 0
    while shape.tables[index].left >= 0:
        table, slot, cell = shape.tables[index], slots[index], cells[index]
        index -= 1
        if cell < 0 or _sums(table, shape.axes, maximised):
            continue
        row, column = cell // slot.columns, cell % slot.columns
        left_terms = slot.first_offset + slot.rows
        first_block = left_terms + slot.terms
        right_terms = first_block + slot.blocks
        left = offsets[slot.first_offset + row]
        right = offsets[first_block + row // (slot.rows // slot.blocks)]
        right += offsets[right_terms + slot.terms + column]
        taken, free = -1, turn == len(turns)
        if not free and turns[turn] < first_term + slot.terms:
            taken = turns[turn] - first_term
            turn += 1
        for term in range(slot.terms):
            value = work[slot.left + left + offsets[left_terms + term]]
            value += work[slot.right + right + offsets[right_terms + term]]
            loss = work[slot.place + cell] - value
            if taken < 0 and loss == 0:
                taken = term
            elif free:
                losses[first_term + term] = loss
        first_term += slot.terms
        cells[table.left] = left + offsets[left_terms + taken]
        cells[table.right] = right + offsets[right_terms + taken]
    for variable in range(len(states)):
        # The findings' tables end where the separators begin, and hold only the possible states.
        ahead, first = cells[index + 1 - len(states) + variable], shape.first_state[variable]
        for state in range(first, shape.first_state[variable + 1]):
            if weights[state] > 0:
                if ahead == 0:
                    states[variable] = state - first
                ahead -= 1
    return float(work[slots[len(slots) - 1].place])
