"""The answers as tables."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QFont

from pgmstudio.analysis.consultation.queries import Combination, Joint, chance, differing
from pgmstudio.model import Node

from .. import theme
from ..listing import Heading, Index, Listing, Role
from ..text import literal

Row = Sequence[str | float]

_ROOT = QModelIndex()
_ACROSS = Qt.Orientation.Horizontal


class RankingTable(QAbstractTableModel):
    """A column for each explanation and a row for each node, with those that differ first."""

    def __init__(self) -> None:
        super().__init__()
        self.ranking: Sequence[Combination] = ()
        self.nodes: Sequence[Node] = ()

    def show(self, ranking: Sequence[Combination], nodes: Sequence[Node]) -> None:
        self.beginResetModel()
        varied = differing(ranking)
        self.ranking, self.nodes = ranking, sorted(nodes, key=lambda node: node.name not in varied)
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.nodes)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.ranking)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation != _ACROSS:
            return self.nodes[section].label
        return (
            f"{f'No. {section + 1}' if section else 'Best'}\n{chance(self.ranking[section].log_probability)}"
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name, colours = self.nodes[index.row()].name, theme.colours()
        state = self.ranking[index.column()].states[name]
        differs = state != self.ranking[0].states[name]
        match role:
            case Role.DisplayRole:
                return state
            case Role.ToolTipRole:
                return literal(f"{self.nodes[index.row()].label}: {state}")
            case Role.AccessibleDescriptionRole if differs:
                return "Differs from the best explanation"
            case Role.BackgroundRole if differs:
                return QColor(colours.warning_soft)
            case Role.FontRole if differs:
                return theme.font(13, QFont.Weight.Bold)
            case Role.ForegroundRole if index.column() and not differs:
                return QColor(colours.muted)
        return None

    def copied(self) -> Iterator[Row]:
        yield "Probability", *(each.probability for each in self.ranking)
        for node in self.nodes:
            yield node.label, *(each.states[node.name] for each in self.ranking)


class JointTable(Listing):
    """A row for each combination of states. `rows` are places among the joint table's cells."""

    def __init__(self) -> None:
        super().__init__()
        self._joint = Joint((), np.empty(0))

    def show(self, joint: Joint, order: Any) -> None:
        self._joint = joint
        self.headings = [*(Heading(node.label) for node in joint.nodes), Heading("Probability", right=True)]
        self.show_rows(order)

    def text(self, row: int, column: int) -> str:
        cell = self._row(self.rows[row])[column]
        return cell if isinstance(cell, str) else chance(math.log(cell) if cell else -math.inf)

    def copied(self) -> Iterator[Row]:
        """For a worker to go through, and so not disturbed by a later answer."""
        joint, order, titles = self._joint, self.rows, [each.text for each in self.headings]

        def listed() -> Iterator[Row]:
            every = [(*states, probability) for states, probability in joint]
            yield titles
            yield from map(every.__getitem__, order)

        return listed()

    def _row(self, cell: int) -> Row:
        table = self._joint.probabilities
        at = np.unravel_index(cell, table.shape)
        return *(node.states[state] for node, state in zip(self._joint.nodes, at, strict=True)), table[at]


def row_order(joint: Joint, column: int, descending: bool) -> np.ndarray:
    """The cells sorted by one node's states or, past the last node, by probability."""
    table = joint.probabilities
    by_state = column < table.ndim
    keys = np.broadcast_to(np.indices(table.shape, sparse=True)[column], table.shape) if by_state else table
    return np.argsort(-keys if descending else keys, axis=None, kind="stable")
