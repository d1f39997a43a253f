"""The list of placeholders, rows to review and rows that do not add up."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QTableView, QVBoxLayout, QWidget

from pgmstudio.model import Network, Table, edits
from pgmstudio.model.document import Change
from pgmstudio.model.problems import MARKS, Kind, Problem, ProblemFinder

from .. import theme
from ..controls import button
from ..session import Session
from ..text import describe, label, literal
from .page import MARGINS

if TYPE_CHECKING:
    from ..table.model import Index


class _Problems(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        #: Each problem, with the label of its node.
        self.entries: list[tuple[Problem, str]] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.entries)

    def columnCount(self, parent: Index | None = None) -> int:
        return 2

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        problem, title = self.entries[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return problem.summary if index.column() else title
        if role == Qt.ItemDataRole.ToolTipRole:
            return literal(f"{title}: {problem.summary}\n{problem.kind.explanation}")
        if role == Qt.ItemDataRole.ForegroundRole and index.column():
            colours = theme.colours()
            return QColor(colours.error if problem.kind is Kind.DRAFT else colours.warning)
        return None


class _List(QTableView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not `activated`, which macOS does not send for Enter.
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class ProblemsPanel(QWidget):
    count_changed = Signal(int)

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._session = session
        self._finder = ProblemFinder()
        self._model = _Problems(self)
        self.view = _List(showGrid=False, wordWrap=False)
        self.view.setTabKeyNavigation(False)
        self.view.setModel(self._model)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(26)
        self.view.horizontalHeader().hide()
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        describe(self.view, "Problems", "Click a problem, or press Enter, to go to its first row.")
        self.view.clicked.connect(self._reveal)
        self.view.selectionModel().currentChanged.connect(self._explain)
        self.explanation = label(kind="muted", wrap=True)
        self.review_button = button("Mark reviewed", "Accept these rows as they are.", self._review)

        footer = QHBoxLayout()
        footer.addWidget(self.explanation, 1)
        footer.addWidget(self.review_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(MARGINS)
        layout.addWidget(self.view, 1)
        layout.addLayout(footer)
        layout.addStretch()
        self.setFocusProxy(self.view)
        session.changed.connect(self._refresh)
        self._refresh(Change.ALL)

    @property
    def count(self) -> int:
        return len(self._model.entries)

    def _current(self) -> Problem | None:
        index = self.view.currentIndex()
        return self._model.entries[index.row()][0] if index.isValid() else None

    def _refresh(self, change: Change) -> None:
        if change == Change.FINDINGS:
            return
        network = self._session.network
        entries = [(problem, network[problem.node].label) for problem in self._finder.problems(network)]
        if entries != self._model.entries:
            self._list(entries)
        self.view.setVisible(bool(entries))
        self._explain()

    def _list(self, entries: list[tuple[Problem, str]]) -> None:
        count, current, row = self.count, self._current(), self.view.currentIndex().row()
        self._model.beginResetModel()
        self._model.entries = entries
        self._model.endResetModel()
        if current is not None and entries:
            keys = [(problem.kind, problem.node) for problem, _ in entries]
            key = (current.kind, current.node)
            self.view.selectRow(keys.index(key) if key in keys else min(row, len(keys) - 1))
        if self.count != count:
            self.count_changed.emit(self.count)

    def _explain(self) -> None:
        problem = self._current()
        self.review_button.setVisible(self.count > 0)
        self.review_button.setEnabled(problem is not None and problem.kind in MARKS)
        if problem is not None:
            self.explanation.setText(problem.kind.explanation)
        elif self.count:
            self.explanation.setText("Click a problem to go to its row.")
        else:
            self.explanation.setText(
                "No problems. As you edit, tables that need numbers or a review are listed here."
            )

    def _reveal(self, index: QModelIndex) -> None:
        problem, _ = self._model.entries[index.row()]
        self._session.select([problem.node])
        self._session.step_wanted.emit(problem.at_first_step)
        self._session.reveal(problem.node, problem.first_row)

    def _review(self) -> None:
        problem = self._current()
        assert problem is not None

        def reviewed(network: Network) -> Network:
            table = network[problem.node].distribution
            rows = table.marked_rows(MARKS[problem.kind]) if isinstance(table, Table) else None
            return edits.mark_reviewed(network, problem.node, rows)

        edit = partial(edits.edit_first_step, edit=reviewed) if problem.at_first_step else reviewed
        self._session.edit("mark reviewed", edit)
