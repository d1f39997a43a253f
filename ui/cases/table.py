"""A comparison as a table: a column for each case, with its probabilities and then its findings."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from pgmstudio.analysis.consultation.cases import Comparison, Outcome
from pgmstudio.model import Network, Node
from pgmstudio.model.findings import describe
from pgmstudio.notation import percent

from .. import theme
from ..text import literal

Index = QModelIndex | QPersistentModelIndex
_ROLE = Qt.ItemDataRole


class ComparisonTable(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self._comparison = Comparison((), ())
        self._seen: list[Node] = []

    def show(self, comparison: Comparison, net: Network) -> None:
        self.beginResetModel()
        self._comparison = comparison
        self._seen = [node for node in net if any(node.name in o.case.findings for o in comparison.outcomes)]
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._comparison.rows) + 1 + len(self._seen) if self._comparison.outcomes else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return 1 + len(self._comparison.outcomes)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal or not section:
            return "" if role == _ROLE.DisplayRole else None
        name = self._comparison.outcomes[section - 1].case.name
        return name if role == _ROLE.DisplayRole else literal(name) if role == _ROLE.ToolTipRole else None

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> object:
        row, column = index.row(), index.column()
        if role in (_ROLE.DisplayRole, _ROLE.ToolTipRole):
            text = self._cell(row, self._comparison.outcomes[column - 1]) if column else self._heading(row)
            return text if role == _ROLE.DisplayRole else literal(text)
        if role == _ROLE.TextAlignmentRole and column:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _ROLE.BackgroundRole and row == len(self._comparison.rows):
            return QColor(theme.colours().raised)
        return None

    def _heading(self, row: int) -> str:
        rows = self._comparison.rows
        if row < len(rows):
            return f"{rows[row][0].label}: {rows[row][1]}"
        return (
            "Findings, and their probability" if row == len(rows) else self._seen[row - len(rows) - 1].label
        )

    def _cell(self, row: int, outcome: Outcome) -> str:
        rows, beliefs = self._comparison.rows, outcome.beliefs
        if row > len(rows):
            node = self._seen[row - len(rows) - 1]
            finding = outcome.case.findings.get(node.name)
            return "" if finding is None else describe(node, finding).removeprefix(f"{node.label}: ")
        if beliefs is None:
            return "impossible"
        if row == len(rows):
            return beliefs.chance_of_findings or "not known"
        node, state = rows[row]
        return f"{percent(beliefs[node.name][state])}%"
