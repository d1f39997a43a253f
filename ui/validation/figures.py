"""The tables of a validation: the overall figures beside guessing, and the confusion matrix."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHeaderView, QSizePolicy, QTableView, QVBoxLayout, QWidget

from pgmstudio.learning.validation.metrics import Scores
from pgmstudio.learning.validation.verdict import amount, beside_baseline, in_cases, rate, rate_in_full

from ..listing import Heading, Listing, Role
from ..text import describe, label, literal

MEANINGS = {
    "Accuracy": "How often the likeliest state was the true one. Higher is better",
    "Brier score": "The mean squared error of the probabilities. Lower is better, and 0 is perfect",
    "Log loss": "The mean of −ln P(true state), which punishes confident mistakes. Lower is better",
}
RATES = {
    "Sensitivity": "Of the cases with this state, the share for which it was predicted",
    "Specificity": "Of the cases without this state, the share for which it was not predicted",
}
MAX_HEADING = 110
#: The matrix takes up to this width from the curves before it scrolls.
MAX_CLAIM = 500


class Confusion(Listing):
    """A row for each true state: what was predicted, and then its sensitivity and specificity."""

    def present(self, scores: Scores) -> None:
        self.beginResetModel()
        self._scores, self.rows = scores, scores.target.states
        tips = [*((state, f"Predicted “{state}”") for state in self.rows), *RATES.items()]
        self.headings = [Heading(*each, right=True) for each in tips]
        self.endResetModel()

    @property
    def longest_count(self) -> str:
        return amount(self._scores.confusion.max())

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical and role == Role.DisplayRole:
            return self.rows[section]
        if orientation == Qt.Orientation.Vertical and role == Role.ToolTipRole:
            return literal(f"Truly “{self.rows[section]}”")
        return super().headerData(section, orientation, role)

    def text(self, row: int, column: int) -> str:
        if column < len(self.rows):
            return amount(self._scores.confusion[row, column])
        return rate(self._scores.rates(self.rows[row])[column - len(self.rows)])

    def tip(self, row: int, column: int) -> str:
        if column < len(self.rows):
            cases = in_cases(self._scores.confusion[row, column])
            return f"{cases}: truly “{self.rows[row]}”, predicted “{self.rows[column]}”"
        return rate_in_full(self._scores.rates(self.rows[row])[column - len(self.rows)])

    def paper(self, row: int, column: int) -> str:
        return "accent_soft" if row == column else ""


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
        self._confusion = Confusion()
        self.matrix = QTableView(showGrid=False)
        self.matrix.setTabKeyNavigation(False)
        self.matrix.setModel(self._confusion)
        describe(self.matrix, "Confusion matrix", "Cases by their true state and the model's likeliest one")
        self.matrix.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.matrix.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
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
        self._share_width(len(scores.target.states))

    def _share_width(self, states: int) -> None:
        """Long names of states are cut short, so that the counts and the rates beside them stay in view."""
        header = self.matrix.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        needed = min(self.matrix.verticalHeader().sizeHint().width(), MAX_HEADING)
        for column in range(states, header.count()):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.ResizeToContents)
            needed += header.sectionSizeHint(column)
        largest = self.fontMetrics().horizontalAdvance(self._confusion.longest_count)
        header.setMinimumSectionSize(max(44, largest + 12))
        self.matrix.setMinimumWidth(min(needed + states * header.minimumSectionSize() + 4, MAX_CLAIM))
