"""The page that lists how the open model differs from another version, and follows further edits."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from pgmstudio.analysis.versions import Answers, Change, Difference, changed_answers, compare
from pgmstudio.errors import StudioError
from pgmstudio.formats import read
from pgmstudio.model import Findings, Network
from pgmstudio.progress import Progress

from ..controls import Message, across, button, lay_out_page
from ..live import Analysis, Live
from ..text import label
from .marks import marks
from .table import ChangesTable

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

    from ..window import MainWindow

TITLE = "Compare versions"
_LANE, _READING = "versions", "read version"
#: Only so many rows are measured for wrapped text. The others have one line and a tooltip.
_WRAPPED_ROWS = 150


class VersionsPage(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self._old = window.file.saved
        #: The file that the old version came from, or None if it is the saved one.
        self._path: Path | None = None
        self._old_engine: Engine | None = None
        self._compared: tuple[Network, Network] | None = None
        self._difference = Difference(())
        self._answers: Answers | None = None
        self.heading, self.summary = label(kind="heading", wrap=True), label(wrap=True)
        self.verdict, self.error = label(wrap=True), Message("error")
        self.model = ChangesTable()
        self.table = self.model.make_view("Changes", "Click a change, or press Enter, to go to it")
        self.table.setWordWrap(True)
        self._lay_out()
        self._wrapper = QTimer(self, singleShot=True, interval=0)
        self._wrapper.timeout.connect(self._wrap_rows)
        self.table.horizontalHeader().sectionResized.connect(lambda: self._wrapper.start())
        self.table.clicked.connect(self._go_to)
        self.table.activated.connect(self._go_to)
        self._live = Live(self._session, self, self._ask, self._show_answers, "Comparing answers", True)
        self._session.changed.connect(self._compare)
        self._session.opened.connect(self._close)
        window.file.changed.connect(self._follow_save)

    def use_saved(self) -> None:
        self._use(self._window.file.saved, None)

    def use_file(self, path: Path) -> None:
        self._session.jobs.submit(
            _READING,
            lambda _: read(path).network,
            lambda old: self._use(old, path),
            self._fail,
            f"Reading {path.name}",
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._compare()

    def hideEvent(self, event: QHideEvent) -> None:
        self._session.jobs.cancel(_LANE)
        self._compared = None
        self._window.canvas.emphasise(_LANE, None)

    def _lay_out(self) -> None:
        saved = button("Saved version", "Compare with the model as opened or last saved", self.use_saved)
        other = button(
            "Another file…", "Compare with another file", lambda: self._window.file.choose(self.use_file)
        )
        top = across((self.heading, 1), saved, other)
        lay_out_page(self, top, self.error, self.summary, self.verdict, (self.table, 1))
        self.setFocusProxy(self.table)

    def _use(self, old: Network, path: Path | None) -> None:
        self._session.jobs.cancel(_READING)
        self._old, self._path, self._answers = old, path, None
        self.error.clear()
        self._compare()
        self._live.refresh()

    def _fail(self, error: StudioError) -> None:
        self.error.setText(str(error))

    def _follow_save(self) -> None:
        if self._path is None:
            self.use_saved()

    def _close(self) -> None:
        if self._window.workbench.indexOf(self) >= 0:
            self._window.workbench.close_page(self)
        self.use_saved()

    def _compare(self) -> None:
        old, new = self._old, self._session.network
        since = "the model was last saved" if self._window.file.path else "the model was opened"
        self.heading.setText(f"Changes from “{self._path.name}”" if self._path else f"Changes since {since}")
        if not self.isVisible() or (self._compared and self._compared[0] is old and self._compared[1] is new):
            return
        self._compared = old, new
        self._session.jobs.submit(
            _LANE,
            lambda progress: compare(old, new, progress=progress),
            self._show,
            self._fail,
            "Comparing",
            after_paint=True,
        )

    def _show(self, difference: Difference) -> None:
        self._difference = difference
        hint = "" if difference else " Edits will be listed here as you make them. Moving nodes is no change."
        self.summary.setText(difference.summary + hint)
        self._window.canvas.emphasise(_LANE, marks(difference, self._old))
        self._list()

    def _ask(self) -> Analysis:
        old = self._old

        def answer(engine: Engine, _: Findings, progress: Progress) -> Answers:
            # Kept, so that after a change of structure the old version is not compiled at every edit.
            self._old_engine = earlier = (self._old_engine or engine).for_network(old, progress)
            return changed_answers(earlier, engine, progress)

        return answer

    def _show_answers(self, result: Answers | StudioError) -> None:
        self._answers = result if isinstance(result, Answers) else None
        self.verdict.setText(
            result.summary if isinstance(result, Answers) else f"Answers were not compared. {result}"
        )
        self._list()

    def _list(self) -> None:
        answers = () if self._answers is None else (*self._answers.checks, *self._answers.cases)
        scrolled = self.table.verticalScrollBar().value()
        self.model.show((*answers, *self._difference.changes))
        self._wrap_rows()
        self.table.verticalScrollBar().setValue(scrolled)

    def _wrap_rows(self) -> None:
        for row in range(min(self.model.rowCount(), _WRAPPED_ROWS)):
            self.table.setRowHeight(row, max(26, self.table.sizeHintForRow(row) + 4))

    def _go_to(self, index: QModelIndex) -> None:
        entry, canvas = self.model.rows[index.row()], self._window.canvas
        if entry.node is None:
            return
        if entry.node in self._session.network:
            row = entry.row if isinstance(entry, Change) else None
            self._session.reveal(entry.node, -1 if row is None else row)
        elif ghost := canvas.ghost_shapes.cards.get(entry.node):
            canvas.show_closely(ghost.rect)
