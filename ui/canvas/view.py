"""The canvas: turns the pointer and the keys into gestures."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from ..session import Session
from ..text import literal
from .connecting import Connect
from .context import menu_keys
from .editing import Editing, click_kind
from .gestures import Gesture, Pan
from .inline import ENTER_KEYS
from .keyboard import Keyboard
from .legend import Legend
from .overview import Overview
from .palette import Palette
from .pointer import Hit, Hover, ghost_tooltip, hit_at, tooltip
from .press import Press
from .shapes import grown
from .sheet import Sheet
from .tuning import DragBar

_LEGEND_MARGIN = 10
#: Dragging within so many pixels of an edge scrolls the view.
_SCROLL_ZONE = 16


class Canvas(Sheet):
    #: Where on the screen, and the keys of the commands that suit, with "" for a separator.
    context_menu_requested = Signal(QPoint, list)
    #: A node, a state, and the probability to which the end of its bar was dragged.
    bar_dragged = Signal(str, str, float)
    #: The parent and the child of an arc that an emphasis offers.
    offer_clicked = Signal(str, str)

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(session, parent)
        self.editing = Editing(self)
        self.hover = Hover(self.editing)
        self.keyboard = Keyboard(self.editing, self.hover)
        self.presets = Palette(self)
        self.overview = Overview(self)
        self.legend = Legend(self)
        self.gesture: Gesture | None = None
        self._press: Press | None = None
        self._position = QPointF()
        self._space_held = False
        self._on_offer = False
        self._scroller = QTimer(self, interval=16)
        self._scroller.timeout.connect(self._scroll_after_pointer)
        self.setAccessibleName("Canvas")
        self.setAccessibleDescription("The model. Ctrl+arrows go from node to node, and Enter to its states.")
        # Dragged files are the window's business.
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.viewport().setMouseTracking(True)
        self.moved.connect(lambda: self.hover.point_at(Hit()))

    def clear_area(self) -> QRectF:
        below = 0 if self.legend.isHidden() else self.legend.height() + _LEGEND_MARGIN
        return super().clear_area().adjusted(0, 0, 0, -below)

    def hidden_by(self, rect: QRect) -> int:
        """How many pixels of cards and the like a message would cover, in this part of the viewport."""
        if self.covered:
            # A heat map has its temperature and buttons along the top.
            occupied = [QRect(0, 0, self.width(), 50)]
        else:
            area, to_view = self.scene_area(QRectF(rect & self.viewport().rect())), self.viewportTransform()
            boxes = filter(area.intersects, [box.rect for box in self.drawing.boxes.values()])
            occupied = [to_view.mapRect(box).toRect() for box in boxes]
            occupied += [each.geometry() for each in (self.overview, self.legend) if not each.isHidden()]
        return sum(overlap.width() * overlap.height() for overlap in map(rect.intersected, occupied))

    def refresh_beliefs(self) -> None:
        self.overview.update()
        if self.gesture is None:
            super().refresh_beliefs()
        else:
            self.refresh()

    def redraw(self) -> None:
        # Whatever was under way was about shapes that may be gone.
        self.cancel_gesture()
        self.hover.point_at(Hit())
        super().redraw()
        self.legend.setVisible(self.drawing.has_undecided)
        if self.editing.editor is not None:
            self.editing.editor.follow()
        self.overview.follow()

    def paint_scene(self, painter: QPainter, area: QRectF) -> None:
        if self.gesture is not None:
            self.gesture.paint(painter, self.look(), area)
        else:
            super().paint_scene(painter, area)
            self.hover.paint(painter)

    def begin(self, gesture: Gesture) -> None:
        self.cancel_gesture()
        self.setFocus()
        self.hover.point_at(Hit())
        self.gesture = gesture
        self.viewport().setCursor(gesture.cursor)

    def cancel_gesture(self) -> None:
        if (gesture := self._end_gesture()) is not None:
            gesture.cancel()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.presets.take_room()
        self.legend.move(_LEGEND_MARGIN, self.viewport().height() - self.legend.height() - _LEGEND_MARGIN)
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.editing.finish_typing()
        self.editing.menu_point = None
        button, point = event.button(), self.to_scene(event.position())
        if self.gesture is not None:
            if button == Qt.MouseButton.RightButton:
                self.cancel_gesture()
        elif button == Qt.MouseButton.MiddleButton or (
            button == Qt.MouseButton.LeftButton and self._space_held
        ):
            self.begin(Pan(self.editing, point))
        elif button == Qt.MouseButton.LeftButton:
            self._press = Press(self, event.position(), hit_at(self, point), event.modifiers())
            self._on_offer = self._press.hit.offer is not None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, press = event.position(), self._press
        if press and (position - press.position).manhattanLength() >= QApplication.startDragDistance() / 2:
            self.begin(press.drag())
        if self.gesture is not None:
            self.drag_to(position)
            if self.gesture.scrolls and event.buttons() and not self._scroller.isActive():
                self._scroller.start()
        elif not event.buttons():
            hit = hit_at(self, self.to_scene(position))
            self.hover.point_at(hit, click_kind(event.modifiers()))
            self._show_cursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press = self._press, None
        if self.gesture is not None:
            self.drag_to(event.position())
            self.finish_gesture()
        elif press is not None:
            press.click()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._on_offer:
            # The first click took the offer away, and the second must not add a node in its place.
            return
        point = self.to_scene(event.position())
        hit = hit_at(self, point)
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers() and not self._space_held
        if not plain or self.gesture or hit.row is not None or hit.handle or hit.arc:
            self.mousePressEvent(event)
        elif hit.key is None:
            self.editing.add_node(at=point)
        elif isinstance(hit.key, str) and self.session.network[hit.key].is_factor:
            self.session.reveal(hit.key, 0)
        else:
            self.selection.choose([hit.key])
            self.editing.rename()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.cancel_gesture()
        selection, where = self.selection, event.globalPos()
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self.editing.menu_point = self.to_scene(QPointF(event.pos()))
            hit = hit_at(self, self.editing.menu_point)
            if hit.key not in selection.keys:
                selection.choose([] if hit.key is None else [hit.key], hit.arc)
        elif selection.keys:
            rect = self.drawing.boxes[selection.keys[0]].rect
            self.bring_into_view(rect)
            where = self.mapToGlobal(self.mapFromScene(rect.center()))
        self.hover.point_at(Hit())
        self.context_menu_requested.emit(where, menu_keys(selection, self.session.network.undirected))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and self.gesture:
            event.accept()
            return True
        # Here, because Tab never reaches `keyPressEvent`.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self._takes(event):
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = False
            self._show_cursor()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_held = False
        self.cancel_gesture()
        super().focusOutEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            point = self.to_scene(QPointF(event.pos()))
            text = tooltip(self, hit_at(self, point)) or ghost_tooltip(self, point)
            QToolTip.showText(event.globalPos(), literal(text) if text else "", self)
            event.setAccepted(bool(text))
            return True
        if event.type() == QEvent.Type.Leave:
            self.hover.point_at(Hit())
        return super().viewportEvent(event)

    def _takes(self, event: QKeyEvent) -> bool:
        # Keys that the palette or a text field passes up are not meant for the selection.
        if self.focusWidget() not in (self, None):
            return False
        self.editing.menu_point = None
        if event.key() == Qt.Key.Key_Escape and (self.gesture or self._press):
            self.cancel_gesture()
        elif isinstance(self.gesture, Connect) and event.key() in ENTER_KEYS:
            self.finish_gesture()
        elif isinstance(self.gesture, Connect):
            self.keyboard.aim(self.gesture, event)
        elif self.gesture is None and not self.keyboard.press(event):
            if event.key() != Qt.Key.Key_Space:
                return False
            self._space_held = True
            self._show_cursor()
        return True

    def drag_to(self, position: QPointF) -> None:
        if self.gesture is not None:
            self._position = position
            self.gesture.move(self.to_scene(position))
            self.refresh()

    def _end_gesture(self) -> Gesture | None:
        gesture, self.gesture, self._press = self.gesture, None, None
        if gesture is not None:
            self._scroller.stop()
            self.bubble.hide()
            self._show_cursor()
            self.refresh()
        return gesture

    def finish_gesture(self) -> None:
        if (gesture := self._end_gesture()) is not None:
            with self.session.reporting():
                gesture.finish()

    def _scroll_after_pointer(self) -> None:
        calm, at = grown(QRectF(self.viewport().rect()), -_SCROLL_ZONE), self._position
        x = max(calm.left() - at.x(), 0) + min(calm.right() - at.x(), 0)
        y = max(calm.top() - at.y(), 0) + min(calm.bottom() - at.y(), 0)
        if x or y:
            self.pan(QPointF(*(max(-30, min(depth / 2, 30)) for depth in (x, y))))
            self.drag_to(at)

    def _show_cursor(self) -> None:
        shapes, hit = Qt.CursorShape, self.hover.hit
        if self.gesture is None:
            clickable = hit.row is not None or hit.arc or hit.offer
            pointing = shapes.PointingHandCursor if clickable else shapes.ArrowCursor
            pointing = DragBar.cursor if hit.grip else pointing
            shape = (
                shapes.OpenHandCursor if self._space_held else shapes.CrossCursor if hit.handle else pointing
            )
            self.viewport().setCursor(shape)
