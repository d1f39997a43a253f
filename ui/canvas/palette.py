"""Kinds of node to drag onto the canvas."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QFrame, QPushButton, QVBoxLayout

from pgmstudio.model.document import Change

from ..flow import Flow
from ..text import describe, label
from .editing import YES_NO
from .gestures import Place
from .inline import ENTER_KEYS

if TYPE_CHECKING:
    from .view import Canvas

#: The states of each. The one without any is continuous, and None is a note.
PRESETS = (
    YES_NO,
    ("True", "False"),
    ("Present", "Absent"),
    ("Positive", "Negative"),
    ("OK", "Faulty"),
    ("Low", "Normal", "High"),
    ("None", "Mild", "Severe"),
    (),
    None,
)


class Preset(QPushButton):
    """Drags without `QDrag`, so that the canvas can show the card to come and Escape works as elsewhere."""

    def __init__(self, canvas: Canvas, states: tuple[str, ...] | None) -> None:
        super().__init__("Note" if states is None else " / ".join(states) or "Measurement")
        self._canvas, self.states = canvas, states
        self._pressed_at = QPointF()
        self._dragging = False
        what = "a note" if states is None else "a node with a value, such as a height (continuous)"
        what = f"a node with the states {', '.join(states)}" if states else what
        describe(self, f"Add {what}", f"Drag onto the canvas, or click, to add {what}.")
        self.setProperty("kind", "preset")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.clicked.connect(self._add)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, self._dragging = event.position(), False
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its first click has added the node."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        canvas, position = self._canvas, self._canvas.mapFromGlobal(event.globalPosition())
        far = (event.position() - self._pressed_at).manhattanLength() >= QApplication.startDragDistance()
        if self.isDown() and far:
            self._dragging = True
            self.setDown(False)
            canvas.editing.finish_typing()
            canvas.begin(Place(canvas.editing, canvas.to_scene(position), self.states))
        elif self._dragging:
            canvas.drag_to(position)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._dragging:
            self._dragging = False
            self._canvas.drag_to(self._canvas.mapFromGlobal(event.globalPosition()))
            self._canvas.finish_gesture()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.click()
        else:
            super().keyPressEvent(event)

    def _add(self) -> None:
        with self._canvas.session.reporting():
            if self.states is None:
                self._canvas.editing.add_note()
            else:
                self._canvas.editing.add_node(self.states)


class Palette(QFrame):
    """A strip below the sheet, for building: it comes with an empty model, or with the first new node."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        #: Whether the user has shown or hidden it since this model was opened.
        self._chosen = False
        self._nodes = len(canvas.session.network)
        self.presets = [Preset(canvas, states) for states in PRESETS]
        self.setProperty("kind", "strip")
        describe(self, "Palette", "Kinds of node. Drag one onto the canvas.")
        column, row = QVBoxLayout(self), Flow()
        column.setContentsMargins(12, 4, 12, 3)
        column.addLayout(row)
        heading = label("DRAG TO ADD", "section")
        heading.setMinimumHeight(self.presets[0].sizeHint().height())
        for widget in (heading, *self.presets):
            row.addWidget(widget)
        canvas.session.changed.connect(self._follow)

    def toggle(self) -> None:
        self._chosen = True
        self._show(self.isHidden())

    def take_room(self) -> None:
        canvas = self._canvas
        height = 0 if self.isHidden() else self.heightForWidth(canvas.width())
        self.setGeometry(0, canvas.height() - height, canvas.width(), height)
        if canvas.viewportMargins().bottom() != height:
            canvas.setViewportMargins(0, 0, 0, height)

    def _follow(self, change: Change) -> None:
        before, self._nodes = self._nodes, len(self._canvas.session.network)
        if change is Change.ALL:
            self._chosen = False
            self._show(not self._nodes)
        elif self._nodes == before + 1 and not self._chosen and self.isHidden():
            # A node that Undo brings back is no sign of building.
            self._show(self._canvas.session.history.redo_label is None)

    def _show(self, shown: bool) -> None:
        self.setVisible(shown)
        self.take_room()
