"""The list of placeholders, rows to review and rows that do not add up."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from pgmstudio.model import Network, Table, edits
from pgmstudio.model.document import Change
from pgmstudio.model.problems import MARKS, Kind, Problem, ProblemFinder

from ..controls import MARGINS, button
from ..listing import Heading, Listing
from ..session import Session
from ..text import label
from .page import bind


class _Problems(Listing):
    """Each row is a problem, with the label of its node."""

    rows: list[tuple[Problem, str]]

    def text(self, row: int, column: int) -> str:
        problem, title = self.rows[row]
        return problem.summary if column else title

    def tip(self, row: int, column: int) -> str:
        problem, title = self.rows[row]
        return f"{title}: {problem.summary}\n{problem.kind.explanation}"

    def ink(self, row: int, column: int) -> str:
        return "" if not column else "error" if self.rows[row][0].kind is Kind.DRAFT else "warning"


class ProblemsPanel(QWidget):
    count_changed = Signal(int)

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._session = session
        self._finder = ProblemFinder()
        self._model = _Problems((Heading("Node"), Heading("Problem")))
        self.view = self._model.make_view(
            "Problems", "Click a problem, or press Enter, to go to its first row."
        )
        self.view.horizontalHeader().hide()
        # Not `activated`, which macOS does not send for Enter.
        bind(self.view, ("Return", "Enter"), self._reveal)
        self.view.clicked.connect(self._reveal)
        self.view.selectionModel().currentChanged.connect(self._explain)
        self.explanation = label(kind="muted", wrap=True)
        self.review_button = button("Mark reviewed", "Accept these rows as they are", self._review)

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
        return len(self._model.rows)

    def _current(self) -> Problem | None:
        index = self.view.currentIndex()
        return self._model.rows[index.row()][0] if index.isValid() else None

    def _refresh(self, change: Change) -> None:
        if change == Change.FINDINGS:
            return
        network = self._session.network
        entries = [(problem, network[problem.node].label) for problem in self._finder.problems(network)]
        if entries != list(self._model.rows):
            self._list(entries)
        self.view.setVisible(bool(entries))
        self._explain()

    def _list(self, entries: list[tuple[Problem, str]]) -> None:
        count, current, row = self.count, self._current(), self.view.currentIndex().row()
        self._model.show_rows(entries)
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

    def _reveal(self) -> None:
        if (problem := self._current()) is None:
            return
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
