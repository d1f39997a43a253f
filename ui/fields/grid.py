"""The grid of a potential: a column for each state of its last variable, and a row for the others' states."""

import math

import numpy as np
from PySide6.QtCore import QObject, Signal

from pgmstudio.model import Network, Node
from pgmstudio.model.fields import potential_of
from pgmstudio.model.intervals import quantity
from pgmstudio.model.problems import Kind
from pgmstudio.model.weights import read_weight

from ..table.model import TableModel
from ..table.view import TableView
from ..text import describe


class WeightModel(TableModel):
    """The column that a table has for its sums stays empty and hidden."""

    draggable = False

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scope: list[Node] = []
        self._largest = 1.0

    @property
    def shows_cases(self) -> bool:
        return False

    def has_layout(self, network: Network, node: Node) -> bool:
        same = self.node is not None and self.node.name == node.name
        shown = [(each.name, each.states) for each in self.scope]
        return same and shown == [(name, network[name].states) for name in node.family]

    def counts(self, row: int) -> list[int]:
        return []

    def problem(self, row: int) -> Kind | None:
        return None

    def share(self, row: int, state: int) -> float:
        return float(self.numbers[row, state] / self._largest)

    def exact(self, row: int, state: int) -> str:
        return quantity(self.numbers[row, state])

    def text(self, line: int, column: int) -> str:
        if column < len(self.parents):
            return super().text(line, column)
        state = self.state_at(column)
        return "" if state is None else f"{self.numbers[self.rows[line], state]:.6g}"

    def heading(self, column: int) -> str:
        if (state := self.state_at(column)) is None:
            return self.parents[column].label if column < len(self.parents) else ""
        last = self.scope[-1]
        return (
            f"{last.label}: {last.state_labels[state]}" if last is not self.node else last.state_labels[state]
        )

    def heading_tip(self, column: int) -> str:
        return self.heading(column)

    def _take(self, network: Network, node: Node | None) -> None:
        self.node = node
        self.scope = [network[name] for name in node.family] if node else []
        self.parents, self.states = self.scope[:-1], self.scope[-1].states if node else ()
        self.numbers = potential_of(node).cells.reshape(-1, len(self.states)) if node else np.empty((0, 0))
        self._largest = potential_of(node).largest if node else 1.0
        sizes = [len(each.states) for each in self.parents]
        self._strides = [math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))]

    def _tip(self, row: int, column: int) -> str:
        if (state := self.state_at(column)) is None:
            return self.given_text(row)
        states = ", ".join(filter(None, (self.given_text(row), self.heading(column))))
        return f"{states}\nWeight: {self.exact(row, state)}"


class WeightView(TableView):
    #: A row, a state, and the weight typed for them.
    entered_weight = Signal(int, int, float)

    def __init__(self) -> None:
        super().__init__(WeightModel)
        self.header.setSectionsMovable(False)
        describe(self, "Weights", "The larger its weight, the likelier a combination of states (potential)")
        describe(self.editor, "Weight", "Enter moves on, and Escape leaves the cell as it was")

    def fit_columns(self) -> None:
        last = self.grid.columnCount() - 1
        for column in range(last + 1):
            self.setColumnHidden(column, column == last)
        super().fit_columns()
        if (spare := self.viewport().width() - self.header.length()) > 0:
            for column in range(len(self.grid.parents), last):
                self.setColumnWidth(column, self.columnWidth(column) + spare // len(self.grid.states))

    def _completes_row(self) -> bool:
        return False

    def _enter(self) -> None:
        place, text = self._open, self.half_typed
        weight = read_weight(text) if text else None
        self.close_cell()
        if place is not None and weight is not None:
            self.entered_weight.emit(int(self.grid.rows[place[0]]), self.grid.state_at(place[1]), weight)
