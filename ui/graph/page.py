"""The Graph tab: what the arcs say about the selection. It needs no beliefs, so any network can be read."""

from functools import partial
from typing import cast

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QFont, QHideEvent, QShowEvent, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QListView, QListWidget

from pgmstudio.graph.trails import Trail, active_trail, trails
from pgmstudio.model.document import Change

from .. import theme
from ..controls import Message, down
from ..panels.page import Line, Page
from ..session import Session
from ..text import describe, label
from . import readings
from .readings import RELATIONS, Reading, Relation, Row

_LANE = "trails"


class GraphPage(Page):
    #: The `Emphasis` that the canvas should show, or None.
    lit = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.heading = Line("heading")
        self.choice = QComboBox()
        self.choice.addItems([relation.title for relation in RELATIONS])
        describe(self.choice, "What to light up", "Which of the node's relations to light up on the canvas")
        self.summary, self.legend = label(wrap=True), Message("muted")
        self.list = self._list()
        self._rows: tuple[Row, ...] = ()
        self.body.addLayout(down(self.heading, self.choice, self.summary, (self.list, 1), self.legend))
        self.choice.currentIndexChanged.connect(self.refresh)
        session.changed.connect(self._follow_findings)

    def choose(self, relation: Relation) -> None:
        self.choice.setCurrentIndex(RELATIONS.index(relation))

    def refresh(self) -> None:
        if not self.isVisible():
            return
        super().refresh()
        net, findings = self.session.network, self.session.findings
        selection = self.session.selected_variables
        self.session.jobs.cancel(_LANE)
        suitable = [not net.undirected or each.key in readings.FIELD_RELATIONS for each in RELATIONS]
        for row, fits in enumerate(suitable):
            cast(QStandardItemModel, self.choice.model()).item(row).setEnabled(fits)
        if not suitable[self.choice.currentIndex()]:
            self.choice.setCurrentIndex(0)
            return
        self.choice.setVisible(len(selection) == 1)
        if len(selection) == 1:
            self._show(readings.of_node(net, findings, selection[0], RELATIONS[self.choice.currentIndex()]))
        elif len(selection) == 2:
            start, end = selection
            read = partial(
                readings.of_pair, net, findings, (start, end), active_trail(net, start, end, findings)
            )
            self._show(read(None))
            self.session.jobs.submit(
                _LANE,
                lambda progress: read(trails(net, start, end, findings, progress=progress)),
                self._show,
            )
        else:
            self._show(readings.of_network(net, findings))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.jobs.cancel(_LANE)
        self.lit.emit(None)

    def _list(self) -> QListWidget:
        view = QListWidget()
        view.setWordWrap(True)
        # Qt wraps a row's text as if it had no padding at the sides, and then cuts off what does not fit.
        view.setStyleSheet("QListView::item { padding: 4px 0; }")
        view.setMinimumHeight(40)
        view.setTextElideMode(Qt.TextElideMode.ElideNone)
        view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        view.setResizeMode(QListView.ResizeMode.Adjust)
        # So that the first of thousands of factors show at once.
        view.setLayoutMode(QListView.LayoutMode.Batched)
        view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        describe(
            view,
            "Nodes and trails",
            "Pick a trail to draw it. Double-click a node, or press Enter, to go to it.",
        )
        view.selectionModel().currentChanged.connect(self._draw_trail)
        view.activated.connect(self._go_to_node)
        return view

    def _follow_findings(self, change: Change) -> None:
        # The inspector passes on every other change.
        if change == Change.FINDINGS:
            self.refresh()

    def _show(self, reading: Reading) -> None:
        self.heading.setText(reading.heading)
        self.summary.setText(reading.summary)
        self.legend.setText(reading.legend)
        if reading.rows != self._rows:
            self.list.clear()
            self._rows = reading.rows
            self.list.addItems([row.text for row in reading.rows])
            for index, row in enumerate(reading.rows):
                if row.bold:
                    self.list.item(index).setFont(theme.font(13, QFont.Weight.DemiBold))
        self.lit.emit(reading.emphasis)
        self._draw_trail(self.list.currentIndex())

    def _draw_trail(self, index: QModelIndex) -> None:
        if index.isValid() and isinstance(trail := self._rows[index.row()].subject, Trail):
            self.lit.emit(readings.drawn(self.session.network, self.session.findings, trail))

    def _go_to_node(self, index: QModelIndex) -> None:
        if isinstance(name := self._rows[index.row()].subject, str):
            self.session.reveal(name)
