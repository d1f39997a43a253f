"""The tables of a test: the overall figures beside guessing, and the confusion matrix."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGridLayout, QHeaderView, QSizePolicy, QTableView, QVBoxLayout, QWidget

from pgmstudio.learning.validation.metrics import Scores
from pgmstudio.learning.validation.verdict import amount, beside_baseline, in_cases, rate, rate_in_full

from .. import theme
from ..text import describe, label, literal

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

MEANINGS = {
    "Accuracy": "How often the likeliest state was the true one. Higher is better",
    "Brier score": "The mean squared error of the probabilities. Lower is better, and 0 is perfect",
    "Log loss": "The mean of −ln P(true state), which punishes confident mistakes. Lower is better",
}
RATES = {
    "Sensitivity": "Of the cases with this state, the share for which it was predicted",
    "Specificity": "Of the cases without this state, the share for which it was not predicted",
}
MAX_HEADING = 150


class Confusion(QAbstractTableModel):
    """A row for each true state: what was predicted, and then its sensitivity and specificity."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._scores: Scores | None = None
        self._states: tuple[str, ...] = ()

    def present(self, scores: Scores) -> None:
        self.beginResetModel()
        self._scores, self._states = scores, scores.target.states
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._states)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._states) + len(RATES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        name = (*self._states, *RATES)[section]
        if role == Role.ToolTipRole:
            if section >= len(self._states):
                return literal(RATES[name])
            return literal(f"{'Truly' if orientation == Qt.Orientation.Vertical else 'Predicted'} “{name}”")
        return name if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.TextAlignmentRole or self._scores is None:
            return Qt.AlignmentFlag.AlignCenter
        row, column, states = index.row(), index.column(), self._states
        if column >= len(states):
            share = self._scores.rates(states[row])[column - len(states)]
            text, tip = rate(share), rate_in_full(share)
        else:
            cases = self._scores.confusion[row, column]
            text = amount(cases)
            tip = f"{in_cases(cases)}: truly “{states[row]}”, predicted “{states[column]}”"
        if role == Role.BackgroundRole and row == column:
            return QColor(theme.colours().accent_soft)
        return text if role == Role.DisplayRole else literal(tip) if role == Role.ToolTipRole else None


class Figures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.values = {name: (label(), label()) for name in MEANINGS}
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        guessing = label("GUESSING", "section")
        describe(
            guessing, "Guessing", "The baseline: ignore all findings, and go by how common each state is"
        )
        grid.addWidget(label("THE MODEL", "section"), 0, 1)
        grid.addWidget(guessing, 0, 2)
        for row, (name, meaning) in enumerate(MEANINGS.items(), 1):
            for column, cell in enumerate((label(name), *self.values[name])):
                cell.setToolTip(literal(meaning))
                grid.addWidget(cell, row, column)
        self._confusion = Confusion(self)
        self.matrix = QTableView()
        self.matrix.setTabKeyNavigation(False)
        self.matrix.setModel(self._confusion)
        describe(self.matrix, "Confusion matrix", "Cases by their true state and the model's likeliest one")
        self.matrix.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.matrix.horizontalHeader().setMinimumSectionSize(34)
        self.matrix.horizontalHeader().setMaximumSectionSize(MAX_HEADING)
        self.matrix.verticalHeader().setMaximumWidth(MAX_HEADING)
        self.matrix.verticalHeader().setDefaultSectionSize(24)
        self.matrix.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.matrix.setMinimumHeight(160)
        column_of_all = QVBoxLayout(self)
        column_of_all.setContentsMargins(0, 0, 0, 0)
        column_of_all.addLayout(grid)
        column_of_all.addSpacing(6)
        column_of_all.addWidget(label("TRUE STATE (ROWS) AND PREDICTED STATE", "section"))
        column_of_all.addWidget(self.matrix, 1)

    def present(self, scores: Scores) -> None:
        for name, texts in beside_baseline(scores).items():
            for cell, text in zip(self.values[name], texts, strict=True):
                cell.setText(text)
        self._confusion.present(scores)
