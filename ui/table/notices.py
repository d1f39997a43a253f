"""The strips below a table that say which of its rows are still open, with the buttons that settle them."""

from collections.abc import Iterable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout

from pgmstudio.model import entry
from pgmstudio.model.problems import MARKS, node_problems
from pgmstudio.notation import counted

from ..panels.page import Line
from ..text import label, literal
from .model import TableModel
from .operations import Operations


def _buttons(row: QHBoxLayout, actions: Iterable[QAction]) -> list[QPushButton]:
    made = []
    for action in actions:
        keys = action.shortcut().toString()
        button = QPushButton(f"{action.text()} ({keys})" if keys else action.text())
        button.setToolTip(action.toolTip())
        button.setAccessibleName(action.text())
        button.setProperty("kind", "small")
        button.clicked.connect(action.trigger)
        row.addWidget(button)
        made.append(button)
    return made


class DraftNotice(QFrame):
    def __init__(self, remainder: QAction, normalise: QAction, discard: QAction) -> None:
        super().__init__()
        self.setProperty("kind", "danger")
        self.message = label(kind="small", wrap=True)
        row = QHBoxLayout()
        self.remainder, self.normalise, self.discard = _buttons(row, (remainder, normalise, discard))
        row.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 5, 8, 6)
        layout.setSpacing(4)
        layout.addWidget(self.message)
        layout.addLayout(row)

    def refresh(self, grid: TableModel, operations: Operations) -> None:
        rows = operations.drafts()
        self.setVisible(len(rows) > 0)
        if not len(rows):
            return
        if len(rows) == 1:
            given = ", ".join(grid.given(int(rows[0])).values())
            where = f" in the row {entry.quoted(given)}" if given else ""
            text = f"{entry.shortfall(grid.numbers[rows[0]])}{where}. The old row is still in use."
        else:
            text = f"{counted(len(rows), 'row')} do not add up. The old rows are still in use."
        state = operations.remainder_state(rows)
        remains = entry.has_remainder(grid.numbers[rows], state)
        offer = f" The remainder would go to {entry.quoted(grid.states[state])}." if remains else ""
        self.remainder.setEnabled(remains)
        self.message.setText(text + offer)


class ReviewNotice(QFrame):
    def __init__(self, review: QAction) -> None:
        super().__init__()
        self.setProperty("kind", "warning")
        self.message = Line("small")
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 2, 2, 2)
        row.addWidget(self.message, 1)
        (self.button,) = _buttons(row, [review])

    def refresh(self, grid: TableModel) -> None:
        """Gives way to drafts, since a short panel has room for one strip."""
        assert grid.node is not None
        found = node_problems(grid.node)
        self.setVisible(bool(found) and all(problem.kind in MARKS for problem in found))
        self.message.setText(", ".join(problem.summary for problem in found))
        self.message.setToolTip(literal("\n".join(problem.kind.explanation for problem in found)))
