"""A node's table as Qt sees it: a column for each parent, one for each state, and the sum or the cases."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal

from pgmstudio.model import Floats, Mark, Network, Node, Table, entry
from pgmstudio.model.arrays import adds_up
from pgmstudio.model.blocks import Rows
from pgmstudio.model.problems import MARKS, Kind

from ..listing import Index
from ..text import literal
from .cases import cases_behind, cases_tip, interval_tip

_KINDS = {mark: kind for kind, mark in MARKS.items()}


class TableModel(QAbstractTableModel):
    """Read-only, since edits go through the session. A *line* is a row's place among those in sight."""

    #: The numbers are about to be replaced.
    changing = Signal()
    #: Whether the ends of the bars can be dragged.
    draggable = True

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.node: Node | None = None
        self.parents: list[Node] = []
        self.states: tuple[str, ...] = ()
        #: For some parents' names, the one state whose rows are in sight.
        self.filters: dict[str, str] = {}
        #: The table's row on each line.
        self.rows: Rows = np.empty(0, np.intp)
        self.numbers = np.empty((0, 0))
        self._strides: list[int] = []

    @property
    def table(self) -> Table:
        assert self.node is not None
        return self.node.plain_table("The grid")

    @property
    def shows_cases(self) -> bool:
        """The last column counts the cases behind each row, unless a draft needs it for its sum."""
        table = self.table if self.node else None
        return table is not None and table.counts is not None and table.drafts is None

    def has_layout(self, network: Network, node: Node) -> bool:
        """Whether the lines and columns are those of this node."""
        mine = [(each.name, each.states) for each in (self.node, *self.parents) if each is not None]
        return mine == [(name, network[name].states) for name in (node.name, *node.parents)]

    def lay_out(self, network: Network, node: Node | None, filters: dict[str, str]) -> None:
        self.changing.emit()
        self.beginResetModel()
        self._take(network, node)
        self.rows = np.arange(len(self.numbers))
        self.filters = {}
        for axis, parent in enumerate(self.parents):
            if (state := filters.get(parent.name)) in parent.states:
                self.filters[parent.name] = state
                states = self.rows // self._strides[axis] % len(parent.states)
                self.rows = self.rows[states == parent.index(state)]
        self.endResetModel()

    def update(self, network: Network, node: Node) -> None:
        """New numbers, marks or titles in the same layout."""
        self.changing.emit()
        self._take(network, node)
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def preview(self, line: int, values: Floats | None) -> None:
        """Show other numbers on a line while it is dragged or, with None, the table's own again."""
        assert self.node is not None
        if values is None:
            self.numbers = entry.typed_rows(self.table)
        else:
            self.numbers = np.require(self.numbers, requirements="W")
            self.numbers[self.rows[line]] = values
        self.dataChanged.emit(self.index(line, 0), self.index(line, self.columnCount() - 1))

    def counts(self, row: int) -> list[int]:
        return entry.whole_counts(self.table, row) if self.node else []

    def state_at(self, column: int) -> int | None:
        state = column - len(self.parents)
        return state if 0 <= state < len(self.states) else None

    def given(self, row: int) -> dict[str, str]:
        """The state of each parent in a row of the table."""
        return {parent.name: self._parent_state(row, axis) for axis, parent in enumerate(self.parents)}

    def given_text(self, row: int) -> str:
        return ", ".join(
            f"{each.label}: {self._parent_label(row, axis)}" for axis, each in enumerate(self.parents)
        )

    def line_given(self, states: dict[str, str]) -> int:
        """The line nearest to these states of the parents."""
        wanted = {**states, **self.filters}
        row = sum(
            stride * parent.index(wanted[parent.name])
            for parent, stride in zip(self.parents, self._strides, strict=True)
            if wanted.get(parent.name) in parent.states
        )
        return int(np.searchsorted(self.rows, row))

    def problem(self, row: int) -> Kind | None:
        assert self.node is not None
        if self.table.drafts is not None and not adds_up(self.numbers[row]):
            return Kind.DRAFT
        return _KINDS.get(Mark(self.table.marks.item(row)))

    def share(self, row: int, state: int) -> float:
        """How much of its cell a number's bar fills."""
        return float(self.numbers[row, state])

    def exact(self, row: int, state: int) -> str:
        return entry.exact(self.numbers[row, state])

    def heading_tip(self, column: int) -> str:
        advice = "\nClick to filter the rows. Drag to reorder." if column < len(self.parents) else ""
        return self.heading(column) + advice

    def text(self, line: int, column: int) -> str:
        row = int(self.rows[line])
        if column < len(self.parents):
            return self._parent_label(row, column)
        if (state := self.state_at(column)) is not None:
            return entry.shown_in_row(self.numbers[row], state)
        if self.node is not None and self.shows_cases:
            return cases_behind(self.table, row)
        return entry.shown(self.numbers[row].sum() if self.problem(row) is Kind.DRAFT else 1)

    def heading(self, column: int) -> str:
        if column < len(self.parents):
            return self.parents[column].label
        state = self.state_at(column)
        if self.node is not None and state is not None:
            return self.node.state_label(self.states[state])
        return "Cases" if self.shows_cases else "Sum"

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.parents) + len(self.states) + 1 if self.node else 0

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text(index.row(), index.column())
        if role == Qt.ItemDataRole.ToolTipRole:
            return literal(self._tip(int(self.rows[index.row()]), index.column()))
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < self.columnCount():
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return literal(self.heading_tip(section))
        return self.heading(section) if role == Qt.ItemDataRole.DisplayRole else None

    def _take(self, network: Network, node: Node | None) -> None:
        self.node = node
        self.parents = [network[name] for name in node.parents] if node else []
        self.states = node.states if node else ()
        self.numbers = entry.typed_rows(self.table) if node else np.empty((0, 0))
        sizes = [len(parent.states) for parent in self.parents]
        self._strides = [int(np.prod(sizes[axis + 1 :])) for axis in range(len(sizes))]

    def _parent_state(self, row: int, axis: int) -> str:
        states = self.parents[axis].states
        return states[row // self._strides[axis] % len(states)]

    def _parent_label(self, row: int, axis: int) -> str:
        return self.parents[axis].state_label(self._parent_state(row, axis))

    def _tip(self, row: int, column: int) -> str:
        lines = [f"Given {self.given_text(row)}"] if self.parents else []
        if (state := self.state_at(column)) is not None:
            lines.insert(0, f"{self.heading(column)}: {entry.exact(self.numbers[row, state])}")
        if self.node is not None and self.table.counts is not None:
            lines.append(cases_tip(self.table, row))
            lines.extend(() if state is None else interval_tip(self.table, row, state))
        if (kind := self.problem(row)) is not None:
            lines.append(kind.explanation)
        return "\n".join(lines) or "The row adds up."
