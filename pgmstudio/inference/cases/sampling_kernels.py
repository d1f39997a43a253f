"""The inner loops of sampling.

A random number is a function of a stream's key and a row's number: SplitMix64 (Steele, Lea and Flood, 2014).
So no row depends on which thread draws it, or on how many rows are drawn with it.
"""

import math

from numpy import int64
from numpy import uint64 as at

from pgmstudio.inference.jit import entry, inlined
from pgmstudio.inference.layout import TICKETS, Families, Integers, Keys, Offsets, Shape, Workspace
from pgmstudio.model import Floats
from pgmstudio.model.observations import MISSING, Codes


@inlined
def _ticket(key: int, row: int) -> int:
    """A whole number below `TICKETS`."""
    bits = at(key) + at(row) * at(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> at(30))) * at(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> at(27))) * at(0x94D049BB133111EB)
    return int(int64((bits ^ (bits >> at(31))) >> at(11)))


@entry
def draw_forward(
    codes: Codes,
    start: int,
    first_row: int,
    keys: Keys,
    families: Families,
    cells: Offsets,
    tickets: Integers,
) -> None:
    """Draws nodes given their parents, for as many rows from `start` on as `cells` and `tickets` are long."""
    count = len(cells)
    for family in range(len(families.nodes)):
        node, bits = families.nodes[family], families.bits[family]
        key, limits = keys[families.streams[family]], families.limits[families.first_limit[family] :]
        for row in range(count):
            cells[row], tickets[row] = 0, _ticket(key, first_row + row)
        for arc in range(families.first_arc[family], families.first_arc[family + 1]):
            parent, stride = codes[families.parents[arc]], families.strides[arc]
            for row in range(count):
                cells[row] += parent[at(start + row)] * stride
        # Bisection by shifts, one step for all rows at a time, which leaves no branch to guess.
        for bit in range(bits - 1, -1, -1):
            middles = limits[(1 << bit) - 1 :]
            for row in range(count):
                cells[row] += int64(middles[cells[row]] <= tickets[row]) << bit
        drawn, mask = codes[node], (1 << bits) - 1
        for row in range(count):
            drawn[at(start + row)] = cells[row] & mask


@entry
def draw_cells(
    cells: Offsets,
    first_row: int,
    keys: Keys,
    logs: bool,
    shape: Shape,
    space: Workspace,
    latest: Integers,
    earlier: Integers,
    cumulative: Floats,
) -> None:
    """Draws a cell of every table of a collected tree, from the root outwards. `cells` starts as zeros.

    Given its separator's cell, a clique's terms are in proportion to their posterior. Rows at the same cell
    share the work of adding those up: `latest`, all −1 before and after, and `earlier` chain them together.
    """
    work, offsets, count = space.work, space.offsets, cells.shape[1]
    for index in range(len(cells) - 1, -1, -1):
        table, slot, given = shape.tables[index], space.slots[index], cells[index]
        if table.left < 0:
            break
        if slot.columns == 0:
            whole = cells[table.right if space.slots[table.left].count == 1 else table.left]
            for row in range(count):
                whole[row] = given[row]
            continue
        left_terms = slot.first_offset + slot.rows
        blocks = left_terms + slot.terms
        right_terms = blocks + slot.blocks
        for row in range(count):
            earlier[row], latest[given[row]] = latest[given[row]], row
        for cell in given:
            row, latest[cell] = latest[cell], -1
            if row < 0:
                continue
            line, column = divmod(int64(cell), slot.columns)
            left = int64(offsets[slot.first_offset + line])
            right = int64(offsets[blocks + line // (slot.rows // slot.blocks)])
            right += offsets[right_terms + slot.terms + column]
            total, largest = 0.0, -math.inf
            for term in range(slot.terms):
                one = work[slot.left + left + offsets[left_terms + term]]
                other = work[slot.right + right + offsets[right_terms + term]]
                cumulative[term] = one + other if logs else one * other
                largest = cumulative[term] if cumulative[term] > largest else largest
            for term in range(slot.terms):
                total += math.exp(cumulative[term] - largest) if logs else cumulative[term]
                cumulative[term] = total
            while row >= 0:
                chance, term, size = _ticket(keys[index], first_row + row) / TICKETS * total, 0, slot.terms
                while size > 1:
                    term += size // 2 * (cumulative[at(term + size // 2 - 1)] <= chance)
                    size -= size // 2
                cells[table.left, row] = left + offsets[at(left_terms + term)]
                cells[table.right, row] = right + offsets[at(right_terms + term)]
                row = earlier[row]


@entry
def blank_cells(codes: Codes, start: int, count: int, first_row: int, keys: Keys, share: float) -> None:
    limit = int64(share * TICKETS)
    for node in range(len(codes)):
        key, column = keys[node], codes[node]
        for row in range(count):
            code = column[at(start + row)]
            column[at(start + row)] = MISSING if _ticket(key, first_row + row) < limit else code
