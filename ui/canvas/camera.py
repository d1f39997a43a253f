"""Zooming and panning over an endless sheet."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QNativeGestureEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsView, QWidget

from pgmstudio.model.node import MAX_COORDINATE

from .painter import fitting
from .shapes import grown

MAX_ZOOM = 4.0
ZOOM_STEP = 1.2
#: A small model is not magnified past this to fill the view.
_LARGEST_FIT = 1.3
_SMALLEST_ZOOM = 1e-4
_FIT_MARGIN = 12
_WHEEL_NOTCH = 120


class Camera(QGraphicsView):
    """Has no scene items: one pass over plain shapes paints far faster than a Python call for each item."""

    #: The zoom, the position or the size of the view changed.
    moved = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.zoom = 1.0
        #: Whether to fit again when the room changes.
        self.fitted = True
        #: So many pixels along the top lie under notices.
        self.headroom = 0
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSceneRect(grown(QRectF(), 2 * MAX_COORDINATE))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)

    def content(self) -> QRectF:
        """What `fit` shows."""
        raise NotImplementedError

    def clear_area(self) -> QRectF:
        return QRectF(self.viewport().rect()).adjusted(0, self.headroom, 0, 0)

    def to_scene(self, position: QPointF) -> QPointF:
        scroll = QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())
        return (position + scroll) / self.zoom

    def to_view(self, rect: QRectF) -> QRectF:
        return self.viewportTransform().mapRect(rect)

    def scene_area(self, area: QRectF | None = None) -> QRectF:
        """What a part of the viewport shows, or all of it."""
        area = QRectF(self.viewport().rect()) if area is None else area
        return QRectF(self.to_scene(area.topLeft()), self.to_scene(area.bottomRight()))

    def is_on_sheet(self, point: QPointF) -> bool:
        """Whether it is in view, and under nothing that floats."""
        position = self.mapFromScene(point)
        return self.childAt(position) is self.viewport()

    def fit(self) -> None:
        self.fitted = True
        room = self.clear_area()
        self._place(self.content().center(), room.center(), self._fitting_zoom(room))

    def zoom_by(self, factor: float, position: QPointF | None = None) -> None:
        """What is at `position`, or else in the middle, stays there."""
        position = self.clear_area().center() if position is None else position
        least = min(self.zoom, 0.15, self._fitting_zoom(self.clear_area()) / 2)
        self.fitted = False
        self._place(self.to_scene(position), position, min(max(self.zoom * factor, least), MAX_ZOOM))

    def pan(self, pixels: QPointF) -> None:
        """Move the sheet by so many pixels."""
        self.fitted = False
        self._place(self.to_scene(QPointF()), pixels, self.zoom)

    def look_at(self, point: QPointF, zoom: float | None = None) -> None:
        self.fitted = False
        self._place(point, self.clear_area().center(), zoom or self.zoom)

    def bring_into_view(self, rect: QRectF) -> None:
        """Pan as little as will show it, or its top left corner if it is too large."""
        shown = self.to_view(rect)
        if not self.scene_area().contains(rect) or shown.top() < self.headroom:
            room = grown(self.clear_area(), -2 * _FIT_MARGIN)
            x = max(min(0, room.right() - shown.right()), room.left() - shown.left())
            y = max(min(0, room.bottom() - shown.bottom()), room.top() - shown.top())
            self.pan(QPointF(x, y))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # What was all in view stays so, as when a page opens below it.
        before, content = self.scene_area(QRectF(QPointF(), event.oldSize())), self.content()
        if self.fitted or (before.contains(content) and not self.scene_area().contains(content)):
            self.fit()
        self.moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        keys, turn = event.modifiers(), event.angleDelta()
        # Only touchpads have phases. They zoom by pinching, so that two fingers are free to pan.
        if event.phase() != Qt.ScrollPhase.NoScrollPhase and not keys & Qt.KeyboardModifier.ControlModifier:
            self.pan(QPointF(event.pixelDelta()))
        elif keys & Qt.KeyboardModifier.ShiftModifier or abs(turn.x()) > abs(turn.y()):
            self.pan(QPointF(QPoint(turn.x() or turn.y(), 0)))
        else:
            self.zoom_by(ZOOM_STEP ** (turn.y() / _WHEEL_NOTCH), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().viewportEvent(event)

    def _fitting_zoom(self, room: QRectF) -> float:
        content, room = self.content(), grown(room, -_FIT_MARGIN)
        if content.isEmpty():
            return 1.0
        return max(fitting(content, room, _LARGEST_FIT).m11(), _SMALLEST_ZOOM)

    def _place(self, point: QPointF, position: QPointF, zoom: float) -> None:
        self.zoom = zoom
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.horizontalScrollBar().setValue(round(point.x() * zoom - position.x()))
        self.verticalScrollBar().setValue(round(point.y() * zoom - position.y()))
        self.viewport().update()
        self.moved.emit()
