"""Blocks of a table's cells, to and from spreadsheets, as tab-separated text."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pgmstudio.errors import ModelError, suggest
from pgmstudio.model import entry
from pgmstudio.model.arrays import SUM_TOLERANCE, Floats
from pgmstudio.model.block_layout import Line, Names, below_header, guess_layout, lines_of
from pgmstudio.model.network import Network
from pgmstudio.model.node import Node
from pgmstudio.notation import counted, inert

Rows = NDArray[np.intp]
Value = TypeVar("Value")


@dataclass(frozen=True)
class Selection:
    """Cells of a table as the editor shows it."""

    #: The numbers of the selected rows, in order.
    rows: Rows
    #: Which of their cells are selected, with axes `(row, state)`.
    cells: NDArray[np.bool_]
    #: The numbers of all the rows in sight, in order.
    visible: Rows


@dataclass(frozen=True)
class Block:
    """Ready for `entry.with_cells`."""

    rows: Rows
    cells: Floats
    #: How numbers without a % sign were understood, if there were any: a sentence for the user.
    remark: str
    #: For each row, the 80 of cells such as “12 of 80” if all its cells have the same, or else 0.
    cases: Floats


def write_block(
    network: Network, name: str, rows: Rows, columns: Sequence[int], *, header: bool = False, point: str = "."
) -> str:
    """`columns` counts the parents and then the states. `point` is the spreadsheet's decimal mark."""
    node = network[name]
    parents = [network[parent] for parent in node.parents]
    table = node.table("Copying")
    states = np.unravel_index(rows, table.marks.shape)
    numbers = entry.typed_rows(table)[rows]
    number_text = cache(lambda number: entry.exact(number).replace(".", point))
    titles = [*(parent.label for parent in parents), *node.states]
    written = []
    for column in columns:
        if column < len(parents):
            names = [inert(state) for state in parents[column].states]
            cells = [names[state] for state in states[column].tolist()]
        else:
            cells = [number_text(number) for number in numbers[:, column - len(parents)].tolist()]
        written.append([inert(titles[column]), *cells] if header else cells)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(zip(*written, strict=True))
    return text.getvalue()


def read_block(text: str, network: Network, name: str, selection: Selection) -> Block:
    """Names place numbers where the block has them: a header its columns, parents' states its rows.

    Otherwise the block starts at the selection's first cell, and a single line repeats over its rows.
    """
    node = network[name]
    parents = [network[parent] for parent in node.parents]
    lines = lines_of(text, node, parents)
    headed = below_header(lines, node, parents, len(selection.visible))
    lines, layout = headed or (lines, guess_layout(lines, node, parents, int(selection.cells[0].argmax())))
    values, remark = _numbers(lines, list(layout.states))
    if layout.parents:
        rows = _named_rows(lines, parents, layout.parents)
    else:
        rows = selection.rows if len(lines) == 1 else _following_rows(lines, selection)
    cells = np.full((len(rows), len(node.states)), np.nan)
    if values.size == 1 and not headed and not layout.parents:
        cells[selection.cells] = values[0, 0]
    else:
        cells[:, list(layout.states.values())] = values
    read_cases = cache(entry.read_cases)
    totals = np.array([[read_cases(line[column]) for column in layout.states] for _, line in lines], float)
    cases = np.where((totals == totals[:, :1]).all(axis=1), totals[:, 0], 0)
    return Block(rows, cells, remark, np.broadcast_to(cases, len(rows)))


def _named_rows(lines: list[Line], parents: list[Node], columns: dict[int, int]) -> Rows:
    rows = np.zeros(len(lines), np.intp)
    for axis, parent in enumerate(parents):
        find, column = cache(Names(parent.states).find), columns[axis]
        states = [find(cells[column]) for _, cells in lines]
        if None in states:
            number, cells = lines[states.index(None)]
            raise ModelError(
                f"Line {number}, column {column + 1}: {entry.quoted(cells[column])} is not a state "
                f"of “{parent.label}”.{suggest(cells[column], parent.states)}"
            )
        rows = rows * len(parent.states) + np.array(states)
    seen: dict[int, int] = {}
    for (number, _), row in zip(lines, rows.tolist(), strict=True):
        if seen.setdefault(row, number) != number:
            raise ModelError(f"Lines {seen[row]} and {number} are for the same row.")
    return rows


def _following_rows(lines: list[Line], selection: Selection) -> Rows:
    room = selection.visible[np.searchsorted(selection.visible, selection.rows[0]) :]
    if len(lines) > len(room):
        raise ModelError(
            f"The block has {counted(len(lines), 'row')}, but from the selected row down "
            f"there is room for {len(room):,}."
        )
    # An empty line is a spacer if the others fill the room. If not, it may stand for a row.
    if len(lines) < len(room):
        for (above, _), (number, _) in pairwise(lines):
            if number > above + 1:
                raise ModelError(f"Line {above + 1} is empty, so the rows below it could be misplaced.")
    return room[: len(lines)]


def _numbers(lines: list[Line], columns: list[int]) -> tuple[Floats, str]:
    """Bare numbers share one scale: they are all percentages if any is above 1."""
    places: dict[str, tuple[int, int]] = {}
    for number, cells in lines:
        for column in columns:
            places.setdefault(cells[column], (number, column + 1))

    def read(reader: Callable[[str], Value]) -> dict[str, Value]:
        found = {}
        for cell, (number, column) in places.items():
            try:
                if not cell:
                    raise ModelError("The cell is empty.")
                found[cell] = reader(cell)
            except ModelError as error:
                raise ModelError(f"Line {number}, column {column}: {error}") from None
        return found

    amounts = read(entry.read_amount)
    bare = [amount for amount, is_bare in amounts.values() if is_bare and amount]
    percentages = any(amount > 1 + SUM_TOLERANCE for amount in bare)
    # Alone, or among percentages with signs, a bare number means what it would if typed.
    as_typed = not percentages and (len(lines) * len(columns) == 1 or any("%" in cell for cell in places))

    def probability(cell: str) -> float:
        amount, is_bare = amounts[cell]
        if as_typed and is_bare:
            return entry.read_probability(cell)
        return entry.as_probability(amount / 100 if is_bare and percentages else amount, cell)

    values = read(probability)
    scale = "percentages" if percentages else "probabilities from 0 to 1"
    remark = f"Numbers without a % sign were read as {scale}." if bare else ""
    return np.array([[values[cells[column]] for column in columns] for _, cells in lines]), remark
