"""A sequence as people type it, paste it, or keep it in a file without headings."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from pgmstudio.data import Choices, Dataset
from pgmstudio.data.columns import assign
from pgmstudio.data.kinds import extension
from pgmstudio.data.spelling import folded, missing_marks, squeezed
from pgmstudio.data.values import UNKNOWN, Coder
from pgmstudio.errors import StudioError
from pgmstudio.model import Network, Node, Role
from pgmstudio.storage.reading import decoded, naming, read_bytes

_DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+")
_TEXT_FILES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat")
#: Lines with more values than this are one sequence, wrapped. Those with fewer are a table.
_WIDEST_TABLE = 5


def observable(net: Network) -> list[Node]:
    """The nodes that a sequence usually records: those marked as findings, or else the ends of the arcs."""
    ends = [node for node in net.variables if not net.children[node.name]]
    marked = [node for node in net.variables if node.role is Role.FINDING]
    return marked or [node for node in ends if node.name not in net.shadows] or ends


def with_bare_values(net: Network, dataset: Dataset) -> Dataset:
    """Data in which no column names a node, as values of the only observable one if that is what they are."""
    nodes, frame, path = observable(net), dataset.frame, dataset.path
    if len(nodes) != 1 or dataset.choices.columns or assign(net, dataset).nodes:
        return dataset
    node, heading = nodes[0], frame.columns[0]
    # Any numbers would pass for measurements, so only states can vouch for a column under another name.
    named = frame.width == 1 and not _are_values(node, line_values(node, heading[:200]))
    if named and not node.intervals and node.states and _are_values(node, frame[:100, heading].to_list()):
        choices = replace(dataset.choices, columns={heading: node.name})
        note = f"The column “{heading}” was taken as {node.label}."
        return replace(dataset, choices=choices, notes=(*dataset.notes, note))
    if path is None or extension(path) not in _TEXT_FILES:
        return dataset
    with naming(path):
        text = decoded(read_bytes(path)).strip()
    first, _, rest = text.partition("\n")
    opening = line_values(node, first[:200])
    table = rest and len(opening) > 1 and (len(opening) <= _WIDEST_TABLE or node.continuous or node.intervals)
    if table or not _are_values(node, opening):
        return dataset
    values = line_values(node, text)
    if "" in values and re.search(r"\n\s*\n", text):
        raise StudioError(
            f"{dataset.name}: An empty line could be a gap or spacing. Write ? for a gap, or else delete it."
        )
    note = f"The file has no headings, so it was read as one sequence of {node.label}."
    return Dataset(pl.DataFrame({node.name: values}), dataset.name, notes=(note,), path=path)


def _are_values(node: Node, cells: Sequence[object]) -> bool:
    """Most are enough, so that a slip is named as one."""
    column = pl.Series(node.name, [str(cell) for cell in cells if cell is not None], pl.String)
    codes = Coder(node, Dataset(column.to_frame()), node.name)(column)
    return bool(2 * (codes == UNKNOWN).sum() < len(codes))


def line_values(node: Node, text: str) -> list[str]:
    """One node's values: “3 1 5 ? 6”, “3,1,5,,6”, one to a line, or “315?6” if each state is a character."""
    lines = [line.strip() for line in text.rstrip().splitlines()]
    numeric = node.continuous or bool(node.intervals)
    phrases = sorted((state for state in node.states if re.search(r"[\s,;]", state)), key=len, reverse=True)
    whole = [rf"{re.escape(phrase)}(?![^\s,;])" for phrase in phrases]
    spaced = text.replace(";", " ").split() if numeric and "," in text else []
    if len(spaced) > 1 and all(_DECIMAL_COMMA.fullmatch(w) for w in spaced if "," in w):
        whole.append(_DECIMAL_COMMA.pattern)
    word = "|".join([*whole, r"[^\s,;]+"])
    # Two separators with nothing between them are a gap.
    pattern = re.compile(rf"{word}|(?:^|(?<=[,;\t]))(?= *[,;\t])", re.IGNORECASE)
    # Match by match, as `findall` would keep other threads waiting on a line of a million steps.
    words = [word for line in lines for word in [each[0] for each in pattern.finditer(line)] or [""]]
    if not node.states or any(len(state) != 1 for state in node.states):
        return words
    # Among single values, “12” is a slip and not two steps.
    if 2 * sum(len(each) == 1 for each in words) > len(words):
        return words
    marks = missing_marks(Choices())
    if len(words) > 1 and all(len(each) > 2 for each in words if each):
        # Blank lines only part the blocks.
        words = [each for each in words if each]
    return [
        value for each in words for value in ([each] if len(each) < 5 and folded(each) in marks else each)
    ]


def block(nodes: Sequence[Node], text: str) -> dict[str, list[str]]:
    """Values without headings, for these nodes from left to right."""
    if not _separator(text):
        return {nodes[0].name: line_values(nodes[0], text)}
    rows = _rows(text, _separator(text))
    width = max(map(len, rows), default=0)
    numbers = (nodes[0].continuous or nodes[0].intervals) and all(map(_is_one_number, rows))
    if width <= 1 or (len(nodes) == 1 and (len(rows) == 1 or (numbers and not re.search("[\t;]", text)))):
        return {nodes[0].name: line_values(nodes[0], text)}
    if width > len(nodes):
        raise StudioError(
            f"That has {width} columns, with room for {len(nodes)}. Copy it with node names as headings."
        )
    return {node.name: [row[at] for row in rows] for at, node in enumerate(nodes[:width])}


def headed_table(nodes: Sequence[Node], text: str) -> pl.DataFrame | None:
    """The text as a table, if a row near the top names a node."""
    names = {squeezed(name) for node in nodes for name in (node.name, node.label)}
    names -= {squeezed(state) for node in nodes for state in node.states}
    top = "\n".join(text.split("\n", 10)[:10])
    for at, opening in enumerate(_rows(top, _separator(text))):
        if not names.isdisjoint(map(squeezed, set(opening))):
            row, *rows = _rows(text, _separator(text))[at:]
            headings = [each.strip() or f"Column {place + 1}" for place, each in enumerate(row)]
            if len(set(headings)) < len(headings):
                raise StudioError("Two columns have the same heading. Copy only one of them.")
            cells = [[each.strip() or None for each in row] for row in rows]
            return pl.DataFrame(cells, dict.fromkeys(headings, pl.String), orient="row")
    return None


def _separator(text: str) -> str:
    return next((mark for mark in "\t;," if mark in text), "")


def _rows(text: str, separator: str) -> list[list[str]]:
    """All of one length."""
    lines = text.rstrip("\r\n").splitlines()
    try:
        rows = list(csv.reader(lines, delimiter=separator)) if separator else [[line] for line in lines]
    except csv.Error as error:
        raise StudioError(f"That cannot be read as a table: {error}.") from error
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _is_one_number(row: list[str]) -> bool:
    """Whether a row is a single value, or a number that was split at its decimal comma."""
    return not any(row[1:]) or bool(_DECIMAL_COMMA.fullmatch(",".join(row)))
