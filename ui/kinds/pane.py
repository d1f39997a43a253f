"""The Table tab for a node that is no plain table: its kind's editor above the table that results."""

import math
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QSizePolicy, QTableView, QVBoxLayout, QWidget

from pgmstudio.errors import ModelError, StudioError
from pgmstudio.model import Mark, Node, edits
from pgmstudio.model.kinds import Kind
from pgmstudio.model.problems import node_problems
from pgmstudio.notation import counted

from ..controls import button
from ..panels.page import Line
from ..session import Session
from ..text import describe, label, literal
from .base import KindEditor
from .chooser import TABLE
from .editors import EDITORS
from .fields import follow_in_tab_order, tab_stops
from .preview import Preview
from .room import Room

_LINE_HEIGHT = 22
#: In a lower pane a long editor gets all the room, until the preview is asked for.
_ROOM_FOR_BOTH = 400
_PREVIEW_LINES = 6
_CELLS_AT_ONCE = 2**12
_CONVERT_TIP = "Keep these probabilities as a plain table, whose rows can be edited one by one"


class KindPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.editor: KindEditor | None = None
        self._shown: list[Node] = []
        self._holder = QScrollArea(widgetResizable=True)
        self._holder.setFrameShape(QFrame.Shape.NoFrame)
        self._holder.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.error = label(kind="error", wrap=True)
        self.caption, self.problem = Line("muted"), Line()
        self.convert = button("Convert to a table", _CONVERT_TIP, lambda: self.choose(TABLE))
        self.toggle = button("Preview", "Show or hide the table that these numbers give", self._toggle)
        self.toggle.setCheckable(True)
        self._preview_wanted: bool | None = None
        self.accept = button("Mark reviewed", "Accept the numbers as they are", self._mark_reviewed)
        self.review = QFrame()
        self.review.setProperty("kind", "warning")
        self.preview, self.view = Preview(self), QTableView(showGrid=False, wordWrap=False)
        self._room = Room(self)
        # Heights are known only once the tab has been laid out.
        self._resizing = QTimer(self, singleShot=True, interval=0)
        self._resizing.timeout.connect(self._make_room)
        self._prepare_view()
        strip, bar, column = QHBoxLayout(self.review), QHBoxLayout(), QVBoxLayout(self)
        strip.setContentsMargins(8, 3, 4, 3)
        strip.addWidget(self.problem, 1)
        bar.addWidget(self.caption, 1)
        self.caption.setStyleSheet("font-size: 12px;")
        for row, control in ((strip, self.accept), (bar, self.toggle), (bar, self.convert)):
            control.setStyleSheet("font-size: 12px; padding: 3px 8px;")
            row.addWidget(control)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self._holder, 4)
        column.addWidget(self.error)
        column.addWidget(self.review)
        column.addLayout(bar)
        column.addWidget(self.view, 1)

    @property
    def _has_table(self) -> bool:
        return not self._shown or KindEditor.offered(self._shown[0])

    def show_node(self, node: Node | None) -> None:
        """With None, the editor goes, and with it whatever was half typed."""
        network = self._session.network
        family = [node, *(network[name] for name in node.parents)] if node else []
        if list(map(id, family)) == list(map(id, self._shown)):
            return
        self._shown = family
        self._show_error("")
        self._swap_editor(node)
        if node is None:
            return
        if self.editor is not None:
            self.editor.show_node(network, node)
        for control in (self.toggle, self.convert):
            control.setVisible(self._has_table)
        if self._has_table and self.preview.show_node(network, node):
            self._fit_columns()
        self._show_preview()
        possible = isinstance(node.distribution, Kind) and node.distribution.expandable
        self.convert.setEnabled(possible)
        self.convert.setToolTip(literal(_CONVERT_TIP if possible else "A table cannot hold so many rows."))
        problems = node_problems(node)
        # A broken formula says itself what is wrong, and no review can clear it.
        self.review.setVisible(bool(problems) and node.distribution.with_mark(Mark.NONE).mark == Mark.NONE)
        self._resizing.start()
        self.problem.setText(", ".join(problem.summary for problem in problems).capitalize())

    def commit(self) -> None:
        if self.editor is not None and self.editor.name in self._session.network:
            self.editor.commit()

    def take_focus(self) -> None:
        stops = [each for each in tab_stops(self._holder) if each.isVisibleTo(self) and each.isEnabled()]
        typing = (each for each in stops if each.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled))
        next(typing, stops[0] if stops else self.toggle).setFocus(Qt.FocusReason.TabFocusReason)

    def choose(self, title: str, then=lambda: None) -> None:
        """Give the selected node another kind, as one undo step."""
        self.commit()
        session, node = self._session, self._session.node
        if node is None or node.distribution.title == title:
            return
        try:
            if title == TABLE:
                self._convert(node)
                return
            new = next(each for each in EDITORS if each.title == title).start(session.network, node)
            if isinstance(new, Kind) and node.distribution.fitted and new.mark != Mark.PLACEHOLDER:
                new = replace(new, fitted=True)
            session.edit("change kind", lambda old: edits.update_node(old, node.name, distribution=new))
        except StudioError as error:
            session.complain(error)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_preview()

    def showEvent(self, event: QShowEvent) -> None:
        self._resizing.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._resizing.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and watched is self.editor:
            self._show_preview()
            self._resizing.start()
        return False

    def _toggle(self) -> None:
        self._preview_wanted = self.toggle.isChecked()
        self._show_preview()

    def _editor_height(self) -> int:
        if (editor := self.editor) is None:
            return 0
        return max(editor.sizeHint().height(), editor.heightForWidth(self._holder.viewport().width()))

    def _least_for_both(self) -> int:
        strips = (each for each in (self.convert, self.review) if not each.isHidden())
        return (
            self._editor_height() + self.view.minimumHeight() + sum(s.sizeHint().height() + 6 for s in strips)
        )

    def _make_room(self) -> None:
        lines = min(max(self.preview.rowCount() - 2, 0), _PREVIEW_LINES) if self._has_table else 0
        wanted = self._least_for_both() + lines * _LINE_HEIGHT
        self._room.fit(wanted if self.isVisible() else 0)

    def _show_preview(self) -> None:
        needed, both = self._editor_height(), self._least_for_both()
        shown = self._has_table and (
            self.height() >= min(both, _ROOM_FOR_BOTH)
            if self._preview_wanted is None
            else self._preview_wanted
        )
        self._holder.setMaximumHeight(needed if shown else self.maximumHeight())
        self.toggle.setChecked(shown)
        self.view.setVisible(shown)
        if self._shown:
            size = self._shown[0].distribution.free_parameters
            parts = (counted(size, "number") if size else "", self.preview.caption if shown else "")
            self.caption.setText(" · ".join(filter(None, parts)))

    def _convert(self, node: Node) -> None:
        session = self._session

        def enter(_: object = None) -> None:
            if node.name in session.network and session.network[node.name].distribution is node.distribution:
                session.edit("convert to a table", lambda old: edits.to_table(old, node.name))
            else:
                session.complain(ModelError(f"“{node.label}” was not converted, as it changed meanwhile."))

        if math.prod(node.distribution.shape) <= _CELLS_AT_ONCE:
            enter()
        else:
            session.jobs.submit(
                "convert", lambda _: node.table("Converting"), enter, session.complain, "Converting"
            )

    def _swap_editor(self, node: Node | None) -> None:
        wanted = next((each for each in EDITORS if node and each.title == node.distribution.title), None)
        if node and self.editor is not None and type(self.editor) is wanted and self.editor.name == node.name:
            return
        old, self.editor = self.editor, None
        if old is not None:
            # A field that is hidden enters its text, which was meant for a distribution that is gone.
            old.name = ""
            self._holder.takeWidget()
            old.deleteLater()
        if node and wanted:
            self.editor = wanted(self._session)
            self.editor.name = node.name
            self.editor.refused.connect(self._show_error)
            self._holder.setWidget(self.editor)
            self.editor.installEventFilter(self)
            self.editor.setAutoFillBackground(False)
            follow_in_tab_order(self.editor)
        self._holder.setVisible(self.editor is not None)

    def _prepare_view(self) -> None:
        view, header = self.view, self.view.horizontalHeader()
        view.setModel(self.preview)
        describe(
            view, "Resulting table", "The probabilities that the numbers above give. It cannot be edited."
        )
        view.setStyleSheet("::corner { border: none; }")
        view.setTabKeyNavigation(False)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        view.setMinimumHeight(3 * _LINE_HEIGHT + 12)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(_LINE_HEIGHT)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(8)
        header.setMaximumSectionSize(130)
        header.sectionClicked.connect(self._hold)
        view.activated.connect(lambda index: self._hold(index.column()))
        # The probabilities are in the last columns, and are what people came for.
        view.horizontalScrollBar().rangeChanged.connect(
            lambda _, end: view.horizontalScrollBar().setValue(end)
        )

    def _fit_columns(self) -> None:
        self.view.resizeColumnsToContents()
        for column in range(self.preview.columnCount()):
            self.view.setColumnWidth(column, max(self.view.columnWidth(column) + 8, 68))

    def _hold(self, column: int) -> None:
        self.preview.hold_next(column)
        self.view.setCurrentIndex(self.preview.index(0, column))
        self._show_preview()

    def _mark_reviewed(self) -> None:
        self.commit()
        self._session.edit("mark reviewed", lambda old: edits.mark_reviewed(old, self._shown[0].name))

    def _show_error(self, message: str) -> None:
        self.error.setText(message)
        self.error.setVisible(bool(message))
