"""The rows of the Data view: which are shown, in what order, and their Qt model."""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt

from pgmstudio.errors import StudioError

from ..listing import Heading, Listing, Role

if TYPE_CHECKING:
    import polars as pl

FILTER_HELP = (
    "Type a value, or the start of one. Also: =text for exactly that, !text for all but that, "
    ">60 or <=1.5 for numbers, and ? for empty cells."
)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_HEADING_TIP = "Click to chart and filter; click again to sort"
_LONGEST_CELL = 200
#: Qt asks for thousands of row headings at a time, and PySide is slow to look these up.
_DOWN, _TEXT = Qt.Orientation.Vertical, Role.DisplayRole


@dataclass(frozen=True)
class Order:
    column: str
    descending: bool


def shown_rows(frame: pl.DataFrame, filters: Mapping[str, str], order: Order | None) -> NDArray[Any]:
    """The places in the frame of the rows that pass every column's filter, in this order."""
    from pgmstudio.data.places import cells_of

    rows = np.arange(frame.height)
    for column, text in filters.items():
        rows = rows[_passes(cells_of(frame, column).gather(rows), text).fill_null(False).to_numpy()]
    if order is not None:
        keys = _sort_keys(cells_of(frame, order.column).gather(rows)).to_frame("key").with_row_index("row")
        ranked = keys.sort("key", descending=order.descending, nulls_last=True, maintain_order=True)
        rows = rows[ranked["row"].to_numpy()]
    return rows


def _words(cells: pl.Series) -> pl.Series:
    return cells.cast(str).str.strip_chars().str.to_lowercase().replace("", None)


def _numbers(cells: pl.Series) -> pl.Series:
    if not cells.dtype.is_numeric():
        cells = _words(cells).str.replace(",", ".", literal=True)
    return cells.cast(float, strict=False)


def _passes(cells: pl.Series, text: str) -> pl.Series:
    text = text.strip().lower()
    words = _words(cells)
    # A state may well be called "<40" or "?".
    if (exact := words == text).any():
        return exact
    if text == "?":
        return words.is_null()
    if text.startswith("!"):
        return ~_passes(cells, text[1:]).fill_null(False)
    if text.startswith("="):
        return words == text[1:].strip()
    if comparison := re.fullmatch(r"([<>]=?)\s*(.+)", text):
        try:
            bound = float(comparison[2].replace(",", "."))
        except ValueError:
            raise StudioError(f"Put a number after “{comparison[1]}”.") from None
        passed: pl.Series = _COMPARISONS[comparison[1]](_numbers(cells).fill_nan(None), bound)
        return passed
    return words.str.starts_with(text)


def _sort_keys(cells: pl.Series) -> pl.Series:
    """Sampled states sort in the node's order, and numbers as numbers even with a “?” among them."""
    import polars as pl

    if cells.dtype not in (pl.String, pl.Categorical):
        return cells
    words, numbers = _words(cells), _numbers(cells)
    return numbers if 2 * numbers.count() > words.count() else words


class RowsModel(Listing):
    """`rows` are places in the frame. Cells are fetched as they are painted, so many cost nothing."""

    _columns: Sequence[pl.Series] = ()

    def show(self, columns: Sequence[pl.Series], rows: Any) -> None:
        self.beginResetModel()
        self._columns, self.rows = columns, rows
        self.headings = [Heading(each.name, f"{each.name}\n{_HEADING_TIP}") for each in columns]
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        value = self._columns[column][int(self.rows[row])]
        return "" if value is None else str(value)[:_LONGEST_CELL]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation is _DOWN:
            return f"{self.rows[section] + 1:,}" if role == _TEXT else None
        return super().headerData(section, orientation, role)
