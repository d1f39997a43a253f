"""A node's table, from its `probs` or `functable` and its `numcases`."""

import re
from typing import Any

import numpy as np

from pgmstudio.errors import BadRows, FileError
from pgmstudio.formats.dne.levels import States
from pgmstudio.formats.dne.syntax import Block
from pgmstudio.formats.numbers.tables import Cells, Family
from pgmstudio.formats.reading import Reading
from pgmstudio.formats.text.scanner import number_rows, words
from pgmstudio.limits import check_table_shape
from pgmstudio.model import Floats, Table

_INNERMOST = re.compile(r"\(([^()]*+)\)")
_IMPOSSIBLE = "@imposs"
_BLANKS = (_IMPOSSIBLE, "@undef", "*")


def table_of(block: Block, family: Family, states: States, reading: Reading) -> tuple[Floats, dict[str, Any]]:
    """The probabilities, and the other fields of a table's record."""
    key = next((key for key in ("probs", "functable") if block.fields.get(key, "").strip("() \n\t")), None)
    if block.word("kind") == "DECISION":
        return Table.placeholder(family.shape).probabilities, {}
    if key is None:
        return _without_table(block, family, reading), {"placeholder": "all"}
    extras: dict[str, Any] = {}
    if block.text("equation").strip() and block.word("eqndirty") == "TRUE":
        reading.omit("Tables that may be older than their equations are marked for review.", block.name)
        extras["review"] = "all"
    value = block.fields[key]
    if key == "probs" and not re.search("[@#*]", value):
        probabilities = _plain(value, family)
    else:
        entries = words(value.replace("(", " ").replace(")", " "))
        if key == "functable" and states.intervals and any(entry[0] in "-.0123456789" for entry in entries):
            reading.omit("the exact values of functions, whose intervals are kept", block.name)
        rows = [[entry] for entry in entries] if key == "functable" else _split(entries, family)
        probabilities = family.from_rows(_filled(rows, states, key == "functable"))
        if blank := [number for number, row in enumerate(rows[: family.height]) if _is_blank(row)]:
            unknown = "Rows that the file calls impossible or leaves undefined are uniform placeholders."
            reading.omit(unknown, block.name)
            extras["placeholder"] = blank
    return probabilities, extras | _experience(block, family)


def _without_table(block: Block, family: Family, reading: Reading) -> Floats:
    if block.text("equation").strip():
        # The equation's numbers exist, and a uniform table would contradict them.
        if not reading.repair:
            raise BadRows(
                f"“{block.name}” has an equation but no table, and Netica's equations cannot be worked out "
                "here. In Netica, choose Table → Equation to Table, and save the file again."
            )
        reading.omit("equations that have no table", block.name, standing=True)
    return Table.placeholder(family.shape).probabilities


def _plain(value: str, family: Family) -> Floats:
    runs = _INNERMOST.findall(value) or [value]
    # Outer brackets are not counted: files that were edited by hand often have one too few.
    if re.search(r"[^\s(),]", _INNERMOST.sub("", value)):
        raise FileError(f"The brackets in the table of “{family.name}” do not enclose its rows.")
    rows = number_rows(runs)
    # Only rows in brackets of their own can leave out their last number: a short flat list is a fault.
    if len(rows) == family.height and set(map(len, rows)) == {family.width - 1}:
        return family.from_rows([_completed(row, family) for row in rows])
    if len(rows) == 1 or (len(rows) != family.height and len(rows[0]) > family.width):
        return family.from_run(rows[0] if len(rows) == 1 else [cell for row in rows for cell in row])
    return family.from_rows(rows)


def _completed(row: Cells, family: Family) -> Cells:
    try:
        rest = 1 - sum(map(float, row))
    except ValueError:
        raise FileError(f"The table of “{family.name}” holds text that is not a number.") from None
    return [*row, round(rest, 15) if rest > 0 else 0.0]


def _split(entries: list[str], family: Family) -> list[list[str]]:
    """Rows of entries. `#k` is a whole row, and so is a blank unless the table has one for every cell."""
    by_cell = len(entries) == family.height * family.width
    rows: list[list[str]] = []
    start = 0
    while start < len(entries):
        alone = entries[start].startswith("#") or (entries[start] in _BLANKS and not by_cell)
        rows.append(entries[start : start + (1 if alone else family.width)])
        start += len(rows[-1])
    return rows


def _is_blank(row: list[str]) -> bool:
    return all(entry in _BLANKS for entry in row)


def _filled(rows: list[list[str]], states: States, function: bool) -> list[Cells]:
    width = len(states.names)
    check_table_shape(states.node, (len(rows), width))
    known: dict[str, Cells] = dict.fromkeys(_BLANKS, [1 / width] * width)

    def filled(row: list[str]) -> Cells:
        if not (function or row[0].startswith("#") or _is_blank(row)):
            return [0.0 if entry == _IMPOSSIBLE else entry for entry in row]
        if row[0] not in known:
            known[row[0]] = np.eye(1, width, states.index(row[0]))[0].tolist()
        return known[row[0]]

    return list(map(filled, rows))


def _experience(block: Block, family: Family) -> dict[str, list[float]]:
    """One number stands for every row."""
    entries = ["0" if entry in _BLANKS else entry for entry in block.items("numcases")]
    counts = Block("", block.name, {"numcases": ",".join(entries)}).numbers("numcases")
    if not all(0 <= count < np.inf for count in counts):
        raise FileError(f"The numbers of cases (numcases) of “{block.name}” must be 0 or more.")
    return {"counts": counts * family.height if len(counts) == 1 else counts} if any(counts) else {}
