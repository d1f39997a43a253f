"""The way from impossible findings to the zeros that forbid them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from pgmstudio.errors import ImpossibleFindings, StudioError
from pgmstudio.progress import Progress

from ..session import Session
from ..text import describe

if TYPE_CHECKING:
    from pgmstudio.analysis.consultation.zeros import ZeroCell, Zeros


def seek_zeros(
    session: Session,
    lane: str,
    show: Callable[[Zeros], None],
    fail: Callable[[StudioError], None] | None = None,
) -> None:
    """Search in the background if the findings are impossible. An earlier search in the lane is dropped."""
    session.jobs.cancel(lane)
    reasoner, document = session.reasoner, session.document
    engine = reasoner.engine
    if engine is None or not (reasoner.fresh and isinstance(reasoner.failure, ImpossibleFindings)):
        return

    def work(progress: Progress) -> Zeros | None:
        from pgmstudio.analysis.consultation.zeros import zero_cells

        return zero_cells(engine.for_network(document.network), document.findings, progress)

    def done(zeros: Zeros | None) -> None:
        if zeros is not None and reasoner.fresh:
            show(zeros)

    session.jobs.submit(lane, work, done, fail or session.complain, "Looking for the zeros")


def reveal_zero(session: Session, cell: ZeroCell) -> None:
    # The node may have been renamed since the search.
    if cell.node in session.network:
        session.reveal(cell.node, cell.row)


class ZeroList(QListWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setSpacing(3)
        self._cells: tuple[ZeroCell, ...] = ()
        describe(self, "Zeros", "Cells of probability 0. Click one, or press Enter, to see its row.")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.itemClicked.connect(lambda item: reveal_zero(session, self._cells[self.row(item)]))

    def show_cells(self, cells: tuple[ZeroCell, ...]) -> None:
        self._cells = cells
        self.clear()
        for cell in cells:
            QListWidgetItem(cell.label, self)
        self.setVisible(bool(cells))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self.itemClicked.emit(self.currentItem())
        else:
            super().keyPressEvent(event)
