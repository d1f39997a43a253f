"""Pasted text as lines of cells, and which of its columns hold which states and parents."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from pgmstudio.errors import ModelError, suggest
from pgmstudio.model import entry
from pgmstudio.model.node import Node
from pgmstudio.notation import counted, inert

#: A line's number in the pasted text, and its cells.
Line = tuple[int, list[str]]

_SUM_HEADINGS = ("sum", "total")
_MOST_TITLE_LINES = 4


@dataclass(frozen=True)
class Layout:
    #: For each parent's axis, the column that holds its states. Empty if the block has none.
    parents: dict[int, int]
    #: For each column of numbers, the state that it is for.
    states: dict[int, int]


class Names:
    """Finds names in cells. Spreadsheets turn True into TRUE, so letter case counts only where it must."""

    def __init__(self, names: Sequence[str]) -> None:
        self._exact = {form: index for index, name in enumerate(names) for form in (name, inert(name))}
        self._folded = {form.strip().casefold(): index for form, index in self._exact.items()}

    def find(self, cell: str) -> int | None:
        return self._exact.get(cell, self._folded.get(cell.casefold()))


def _split(text: str, separator: str) -> list[Line]:
    """The lines that hold anything."""
    try:
        rows = list(csv.reader(io.StringIO(text.lstrip("\ufeff"), newline=""), delimiter=separator))
    except csv.Error as error:
        raise ModelError(f"The clipboard does not hold a block of cells: {error}.") from None
    stripped = ((number, [cell.strip() for cell in row]) for number, row in enumerate(rows, 1))
    return [(number, cells) for number, cells in stripped if any(cells)]


def _split_at_commas(text: str, node: Node, parents: list[Node]) -> list[Line] | None:
    """None where the commas are decimal marks, as in a column of numbers such as 0,2."""
    names = Names([name for each in (node, *parents) for name in (each.name, each.label, *each.states)])
    is_cell = cache(lambda cell: names.find(cell) is not None or _is_number(cell))
    lines = _split(text, ",")
    rows = (
        position
        for position, (_, cells) in enumerate(lines)
        if len(cells) > 1 and not is_cell(",".join(cells)) and sum(map(is_cell, cells)) > 1
    )
    if (first := next(rows, None)) is None:
        return None
    has_points = any("." in cell and _is_number(cell) for _, cells in lines[first:] for cell in cells)
    for number, cells in lines[first:]:
        split_decimal = any(whole == "0" and rest[:1].isdigit() for whole, rest in pairwise(cells))
        if not has_points and (split_decimal or len(cells) > len(lines[first][1])):
            raise ModelError(
                f"Line {number}: its commas could separate cells or be decimal marks. "
                "Put tabs or semicolons between the cells, or write decimals with a point."
            )
    for _, cells in lines[:first]:
        if any(cell and not is_cell(cell) for cell in cells):
            # A title, such as “Smith, 2020”, is one cell.
            cells[:] = [", ".join(cells)]
    return lines


def lines_of(text: str, node: Node, parents: list[Node]) -> list[Line]:
    """The lines that hold anything, all of one width, without the empty columns around them."""
    if "\t" in text or ";" in text:
        lines = _split(text, "\t" if "\t" in text else ";")
    else:
        lines = _split_at_commas(text, node, parents) or _split(text, ";")
    if not lines:
        raise ModelError("The clipboard is empty. Copy some cells first.")
    used = {column for _, cells in lines for column, cell in enumerate(cells) if cell}
    first, end = min(used), max(used) + 1
    # Padding must not take more memory than the text did.
    if len(lines) * (end - first) > len(text) + 1000:
        raise ModelError("The lines of the block are of very different lengths.")
    return [(number, (cells + [""] * (end - len(cells)))[first:end]) for number, cells in lines]


def below_header(
    lines: list[Line], node: Node, parents: list[Node], row_count: int
) -> tuple[list[Line], Layout] | None:
    """The lines below a header that names states, and what it says. Titles may stand above it."""
    states = Names(node.states)
    for position, (number, cells) in enumerate(lines[: _MOST_TITLE_LINES + 1]):
        below = lines[position + 1 :]
        numbers = [cell for cell in cells if _is_number(cell)]
        if not below or any(states.find(cell) is None for cell in numbers):
            break
        if len(numbers) == len(cells):
            # States such as 0 and 1 are a header only where there is one line too many for the table.
            if cells == list(node.states) and len(below) == row_count:
                return below, Layout({}, dict(enumerate(range(len(cells)))))
            break
        if numbers and _starts_with_states(cells, parents):
            break
        if any(states.find(cell) is not None for cell in cells):
            return below, _header_layout(number, cells, node, parents)
        if numbers:
            break
    return None


def _header_layout(number: int, cells: list[str], node: Node, parents: list[Node]) -> Layout:
    layout = Layout({}, {})
    states = Names(node.states)
    owners = Names([*(parent.label for parent in parents), *node.parents])
    parents_named = any(owners.find(cell) is not None for cell in cells)
    unknown = []
    for column, cell in enumerate(cells):
        state, owner = states.find(cell), owners.find(cell)
        if owner is not None and (axis := owner % len(parents)) not in layout.parents:
            layout.parents[axis] = column
        elif state is not None and state not in layout.states.values():
            layout.states[column] = state
        elif state is not None or owner is not None:
            raise ModelError(f"Line {number} has the heading {entry.quoted(cell)} twice.")
        elif not cell and column < len(parents) and not parents_named and not layout.states:
            layout.parents[column] = column
        elif cell.casefold() not in _SUM_HEADINGS:
            unknown.append(column)
    # Other columns, such as remarks, are passed over only if none can be a misspelt state or parent.
    if unknown and (len(layout.states) < len(node.states) or len(layout.parents) < len(parents)):
        cell = cells[unknown[0]]
        raise ModelError(
            f"Line {number}, column {unknown[0] + 1}: {entry.quoted(cell)} is not a state or a parent "
            f"of “{node.label}”.{suggest(cell, [*node.states, *(parent.label for parent in parents)])}"
        )
    missing = [parent.label for axis, parent in enumerate(parents) if axis not in layout.parents]
    if layout.parents and missing:
        raise ModelError(f"The block has no column for the parent “{missing[0]}”.")
    if not layout.states:
        raise ModelError(f"Line {number} names no state of “{node.label}”.")
    return layout


def guess_layout(lines: list[Line], node: Node, parents: list[Node], selected: int) -> Layout:
    """Of a block without a header. A narrow one starts at the `selected` state."""
    first, size = lines[0][1], len(node.states)
    worded = not _is_number(first[0]) and _starts_with_states(first, parents)
    labels = len(parents) if worded or len(first) == len(parents) + size else 0
    width = len(first) - labels
    start = 0 if labels or width >= size else selected
    if start + width > size:
        raise ModelError(
            f"The block has {counted(width, 'column')} of numbers, but from “{node.states[start]}” on "
            f"there is room for {size - start}."
        )
    return Layout(
        {axis: axis for axis in range(labels)}, {labels + step: start + step for step in range(width)}
    )


def _starts_with_states(cells: list[str], parents: list[Node]) -> bool:
    return 0 < len(parents) < len(cells) and all(
        Names(parent.states).find(cell) is not None for parent, cell in zip(parents, cells, strict=False)
    )


def _is_number(cell: str) -> bool:
    try:
        entry.read_amount(cell)
    except ModelError:
        return False
    return True
