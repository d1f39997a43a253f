"""Lanes on one axis of steps, with zoom and a cursor. It paints itself, so its cost follows its pixels."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from .. import theme
from .lanes import Lane, Strip, ticks
from .reading import Picture

_LEFT, _RIGHT, _AXIS, _HEADING, _GAP = 120, 14, 20, 19, 4
_FEWEST_STEPS = 10
_TO_THE_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Chart(QWidget):
    #: The cursor or the zoom changed.
    moved = Signal()
    #: A step was clicked.
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(mouseTracking=True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Probabilities over time")
        self.setToolTip("Scroll or press + and − to zoom, and drag to move")
        self.picture: Picture | None = None
        #: The step under the cursor, from 0.
        self.step: int | None = None
        self._zoom: tuple[int, int] | None = None
        self._grabbed: tuple[float, int] | None = None
        self._painted: QPixmap | None = None

    @property
    def length(self) -> int:
        return self.picture.steps + self.picture.ahead if self.picture else 1

    @property
    def span(self) -> tuple[int, int]:
        """The first step in view, and how many there are."""
        return self._zoom or (0, self.length)

    @property
    def steps_per_pixel(self) -> float:
        return self.span[1] / self._width

    @property
    def _width(self) -> int:
        return max(1, self.width() - _LEFT - _RIGHT)

    def show_picture(self, picture: Picture | None) -> None:
        self.picture = picture
        if self.step is not None and self.step >= self.length:
            self.step = None
        self.setMinimumHeight(sum(map(_needed, picture.lanes)) + _AXIS if picture else 0)
        self.look_at(*self.span)

    def look_at(self, first: float, count: float) -> None:
        count = min(max(round(count), _FEWEST_STEPS), self.length)
        first = min(max(round(first), 0), self.length - count)
        self._zoom, self._painted = (first, count) if count < self.length else None, None
        self.update()
        self.moved.emit()

    def show_all(self) -> None:
        self.look_at(0, self.length)

    def point_at(self, step: int) -> None:
        self.step = step = min(max(step, 0), self.length - 1)
        first, count = self.span
        if not first <= step < first + count:
            self.look_at(step - count // 2, count)
        self.update()
        self.moved.emit()

    def x_of(self, step: float) -> float:
        return _LEFT + (step - self.span[0]) / self.steps_per_pixel

    def readout(self) -> str:
        if self.picture is None or self.step is None:
            return ""
        place = f"Step {self.step + 1:,}" + (" (forecast)" if self.step >= self.picture.steps else "")
        return "  ·  ".join([place, *filter(None, (lane.read(self.step) for lane in self.picture.lanes))])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if self._grabbed and self._zoom and event.buttons():
            self.look_at(self._grabbed[1] + (self._grabbed[0] - x) * self.steps_per_pixel, self.span[1])
        self.point_at(self._step_at(x))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position().x(), self.span[0]
        self.picked.emit(self._step_at(event.position().x()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._magnify(4, self._step_at(event.position().x()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        scrolls = self.visibleRegion().boundingRect().height() < self.height()
        if scrolls and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        else:
            self._magnify(1.5 ** (event.angleDelta().y() / 120), self._step_at(event.position().x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, page = Qt.Key, max(1, self.span[1] // 10)
        moves = {key.Key_Left: -1, key.Key_Right: 1, key.Key_PageUp: -page, key.Key_PageDown: page}
        moves |= {key.Key_Home: -self.length, key.Key_End: self.length}
        zooms = {key.Key_Plus: 2.0, key.Key_Equal: 2.0, key.Key_Minus: 0.5, key.Key_0: 1 / self.length}
        step = self.span[0] if self.step is None else self.step
        if (pressed := key(event.key())) in moves:
            self.point_at(step + moves[pressed])
        elif pressed in zooms:
            self._magnify(zooms[pressed], step)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.Resize):
            self._painted = None
            self.moved.emit()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture is None:
            return
        if self._painted is None:
            self._painted = QPixmap(self.size() * self.devicePixelRatioF())
            self._painted.setDevicePixelRatio(self.devicePixelRatioF())
            self._painted.fill(QColor(theme.colours().surface))
            with QPainter(self._painted) as painter:
                self._paint_lanes(painter, self.picture)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._painted)
            if self.step is not None and (x := self.x_of(self.step + 0.5)) >= _LEFT:
                painter.setPen(QPen(QColor(theme.colours().accent), 2 if self.hasFocus() else 1))
                painter.drawLine(QPointF(x, _HEADING), QPointF(x, self.height() - _AXIS))

    def _step_at(self, x: float) -> int:
        first, count = self.span
        return first + min(max(int((x - _LEFT) * self.steps_per_pixel), 0), count - 1)

    def _magnify(self, times: float, step: int) -> None:
        first, count = self.span
        self.look_at(step - (step - first) / times, count / times)

    def _paint_lanes(self, painter: QPainter, picture: Picture) -> None:
        scheme, (first, count) = theme.colours(), self.span
        columns = min(count, self._width)
        edges = first + np.arange(columns + 1) * count // columns
        spare = max(0, self.height() - self.minimumHeight())
        spare //= max(1, sum(lane.stretches for lane in picture.lanes))
        top = 0
        for lane in picture.lanes:
            height = lane.height + spare * lane.stretches
            top += _needed(lane) - lane.height - _GAP
            room = QRectF(_LEFT, top, self._width, height)
            painter.fillRect(room, QColor(scheme.canvas))
            scale = lane.paint(painter, room, edges)
            _caption(painter, lane, room, scale)
            top += height + _GAP
        painter.setFont(theme.font(11))
        painter.setPen(QColor(scheme.muted))
        painter.drawText(QRectF(0, top, _LEFT - 30, 14), _TO_THE_RIGHT, "Step")
        for step in ticks(first + 1, first + count, self._width / 80, finest=1):
            text, x = f"{step:,.0f}", self.x_of(step - 0.5)
            across = painter.fontMetrics().horizontalAdvance(text)
            painter.drawLine(QPointF(x, top - _GAP), QPointF(x, top - 1))
            painter.drawText(QPointF(min(x - across / 2, self.width() - across), top + 12), text)
        if first + count > picture.steps:
            x, veil = max(self.x_of(picture.steps), _LEFT), QColor(scheme.surface)
            veil.setAlphaF(0.35)
            painter.fillRect(QRectF(x, _HEADING, self.width() - x, top - _HEADING - _GAP), veil)
            painter.setPen(QPen(QColor(scheme.text), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(x, _HEADING - 3), QPointF(x, top))
            painter.drawText(QPointF(min(x, self.width() - 50), _HEADING - 6), "Forecast")


def _needed(lane: Lane) -> int:
    return lane.height + _GAP + (0 if isinstance(lane, Strip) else _HEADING)


def _caption(painter: QPainter, lane: Lane, room: QRectF, scale: list[tuple[float, str]]) -> None:
    """The scale in the margin, and above the lane its title and its key. A strip has only a margin."""
    scheme = theme.colours()
    painter.setFont(theme.font(11))
    painter.setPen(QColor(scheme.muted))
    for height, text in [(0.5, lane.title)] if isinstance(lane, Strip) else scale:
        y = min(max(room.bottom() - height * room.height(), room.top() + 5), room.bottom() - 5)
        shortened = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _LEFT - 6)
        painter.drawText(QRectF(0, y - 7, _LEFT - 6, 14), _TO_THE_RIGHT, shortened)
    if isinstance(lane, Strip):
        return
    x, y = room.left(), room.top() - 5
    painter.setPen(QColor(scheme.text))
    painter.setFont(theme.font(12, QFont.Weight.DemiBold))
    painter.drawText(QPointF(x, y), lane.title)
    x += painter.fontMetrics().horizontalAdvance(lane.title) + 14
    painter.setFont(theme.font(11))
    for text, colour in lane.key():
        painter.fillRect(QRectF(x, y - 9, 10, 10), colour)
        painter.drawText(QPointF(x + 14, y), text)
        x += painter.fontMetrics().horizontalAdvance(text) + 26
