"""The page's two tabs. Each prepares its analysis, and shows the result."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QTableView, QWidget

from pgmstudio.analysis.consultation.queries import differing, joint, most_probable
from pgmstudio.model import Findings
from pgmstudio.model.findings import observed_state
from pgmstudio.notation import counted, inert
from pgmstudio.progress import Progress

from ..canvas.view import Canvas
from ..controls import across, button, down, empty_state
from ..listing import row_table
from ..session import Session
from ..text import describe, label
from .marks import Marks
from .tables import JointTable, RankingTable, Row, row_order

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

#: Runs on a worker, and gives what is to be done on the window's thread to show its answer.
Work = Callable[["Engine", Findings, Progress], Callable[[], None]]

_COUNTS = (3, 5, 10, 20, 100)


class Answer(QWidget):
    """A caption over a table, and buttons that work only while the table is up to date."""

    asked = Signal()

    def __init__(self, session: Session, model: RankingTable | JointTable, name: str, tip: str) -> None:
        super().__init__()
        self._session = session
        self.caption = label(kind="muted", wrap=True)
        self.message = empty_state()
        self.table = row_table(model, name, tip)
        self.body = QWidget()
        copy = button("Copy", "Copy the table for a spreadsheet (Ctrl+C)", lambda: self._copy(model.copied()))
        self.buttons = across(None, copy)
        QShortcut(QKeySequence.StandardKey.Copy, self.table, copy.click).setContext(
            Qt.ShortcutContext.WidgetShortcut
        )
        down(self.caption, (self.table, 1), self.buttons, on=self.body)
        down(self.message, self.body, on=self).setContentsMargins(14, 8, 0, 0)
        #: Whether the table answers the present question.
        self.fresh = False
        self.say("Working it out…")

    def work(self, names: tuple[str, ...]) -> Work:
        raise NotImplementedError

    def outdate(self) -> None:
        self.fresh = False

    def say(self, message: str) -> None:
        """Show this in place of the table."""
        self.outdate()
        self.message.setText(message)
        self.message.show()
        self.body.hide()

    def _present(self, caption: str) -> None:
        self.fresh = True
        self.caption.setText(caption)
        self.message.hide()
        self.body.show()

    def _copy(self, rows: Iterable[Row]) -> None:
        point = QLocale().decimalPoint()

        def write(progress: Progress) -> str:
            text = io.StringIO()
            csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
                [inert(cell) if isinstance(cell, str) else f"{cell:.12g}".replace(".", point) for cell in row]
                for row in rows
            )
            return text.getvalue()

        def copied(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._session.tell("The table is copied.")

        if self.fresh:
            self._session.jobs.submit("copy answer", write, copied, self._session.complain, "Copying")


class Explanations(Answer):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        self.model = RankingTable()
        self.marks = Marks(canvas)
        super().__init__(session, self.model, "Best explanations", "Each column is one combination of states")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.table.verticalHeader().show()
        self.table.verticalHeader().setMaximumWidth(240)
        self.table.horizontalHeader().setDefaultSectionSize(90)
        self.count = QComboBox()
        describe(self.count, "Number of explanations", "How many explanations to list")
        for count in _COUNTS:
            self.count.addItem(f"Best {count}", count)
        self.count.setCurrentIndex(1)
        self._shown = button("Show on the canvas", "Ring the selected explanation's states", self._mark)
        self._shown.setCheckable(True)
        enter = button("Enter as findings", "Add the selected explanation to the findings", self._enter)
        for place, control in enumerate((self.count, self._shown, enter)):
            self.buttons.insertWidget(place, control)
        self.count.currentIndexChanged.connect(self.asked)
        self.table.selectionModel().currentColumnChanged.connect(self._mark)

    def work(self, names: tuple[str, ...]) -> Work:
        count = self.count.currentData()

        def run(engine: Engine, findings: Findings, progress: Progress) -> Callable[[], None]:
            asked = [engine.network[name] for name in names] or engine.network.variables
            nodes = [node for node in asked if observed_state(node, findings.get(node.name)) is None]
            if not nodes:
                return lambda: self.say("No node is left to explain. Tick a node that has no finding.")
            ranking = most_probable(engine, findings, count, names or None, progress)
            about = (
                f"{counted(len(nodes), 'ticked node')} without a finding, whatever the others are"
                if names
                else "all nodes without a finding (tick some to ask about those alone)"
            )

            def show() -> None:
                self.model.show(ranking, nodes)
                self._present(f"The most probable states of {about}. Differences from the best are marked.")
                self.table.selectColumn(0)
                self._mark()

            return show

        return run

    def outdate(self) -> None:
        super().outdate()
        self.marks.mark({})

    def showEvent(self, event: QShowEvent) -> None:
        self._mark()

    def hideEvent(self, event: QHideEvent) -> None:
        self.marks.mark({})

    def _states(self) -> dict[str, str]:
        states = self.model.ranking[max(self.table.currentIndex().column(), 0)].states
        return {node.name: states[node.name] for node in self.model.nodes}

    def _mark(self) -> None:
        if self.fresh and self._shown.isChecked() and self.isVisible():
            ranking = self.model.ranking
            pair = ranking[0], ranking[max(self.table.currentIndex().column(), 0)]
            self.marks.mark(self._states(), differing(pair))
        else:
            self.marks.mark({})

    def _enter(self) -> None:
        if self.fresh:
            self._session.set_findings("enter explanation", {**self._session.findings, **self._states()})


class JointAnswer(Answer):
    def __init__(self, session: Session) -> None:
        self.model = JointTable()
        super().__init__(session, self.model, "Joint table", "Click a heading to sort by it")
        self._names: tuple[str, ...] = ()
        self._header = header = self.table.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setDefaultSectionSize(150)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.sortIndicatorChanged.connect(self.asked)
        self.buttons.insertWidget(0, button("Sort", "Sort by the current cell's column", self._sort))

    def work(self, names: tuple[str, ...]) -> Work:
        if not names:
            return lambda *_: lambda: self.say("Tick the nodes whose joint table you want to see.")
        if names != self._names:
            self._names = names
            self._header.blockSignals(True)
            self._header.setSortIndicator(len(names), Qt.SortOrder.DescendingOrder)
            self._header.blockSignals(False)
        column = self._header.sortIndicatorSection()
        descending = self._header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

        def run(engine: Engine, findings: Findings, progress: Progress) -> Callable[[], None]:
            table = joint(engine, findings, names, progress)
            order = row_order(table, column, descending)

            def show() -> None:
                current = self.table.currentIndex().column()
                self.model.show(table, order)
                self.table.setCurrentIndex(self.model.index(0, current))
                self._present(f"{counted(len(order), 'combination')} of states, given the findings.")

            return show

        return run

    def _sort(self) -> None:
        header, column = self._header, max(self.table.currentIndex().column(), 0)
        up, down = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
        again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (column, up)
        header.setSortIndicator(column, down if again else up)
