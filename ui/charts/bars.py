"""A painted list of labels, bars and figures, which makes no widgets when its rows change."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from .. import theme
from ..canvas.lettering import Lettering
from ..text import describe, literal

ROW_HEIGHT = 22
_FIGURE_WIDTH = 58
_LABEL_SHARE = 0.48


@dataclass(frozen=True)
class Bar:
    label: str
    #: The bar's length, from 0 to 1.
    value: float
    figure: str
    tick: float | None = None
    tip: str = ""
    bold: bool = False


class BarList(QWidget):
    """As tall as its rows. Arrows move among them, and a click, Enter or Space activates one."""

    #: The index of the row.
    activated = Signal(int)

    def __init__(self, name: str, tip: str, colour: str = "accent", *, track: bool = True) -> None:
        """`colour` names a field of `theme.Colours`. A `track` shows the whole of which bars are parts."""
        super().__init__()
        self.rows: Sequence[Bar] = ()
        self.current = 0
        self.row_height = ROW_HEIGHT
        self._colour, self._track = colour, track
        self._hovered = -1
        # The end of a label often tells it from its neighbours.
        self._plain, self._bold = (
            Lettering(13, weight, Qt.TextElideMode.ElideMiddle)
            for weight in (QFont.Weight.Normal, QFont.Weight.DemiBold)
        )
        describe(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMouseTracking(True)
        self.setFixedHeight(0)

    def set_rows(self, rows: Sequence[Bar]) -> None:
        self.rows = rows
        self.setFixedHeight(self.row_height * len(rows))
        self._move_to(self.current)

    def row_rect(self, index: int) -> QRect:
        return QRect(0, index * self.row_height, self.width(), self.row_height)

    def paintEvent(self, event: QPaintEvent) -> None:
        first, last = event.rect().top() // self.row_height, event.rect().bottom() // self.row_height
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in range(first, min(last + 1, len(self.rows))):
                self._paint_row(painter, index)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover(-1)
        elif isinstance(event, QHelpEvent) and (index := self._index_at(event.pos())) >= 0:
            row = self.rows[index]
            QToolTip.showText(event.globalPos(), literal(row.tip or row.label), self, self.row_rect(index))
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._index_at(event.position().toPoint()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position().toPoint())
        if index >= 0 and event.button() == Qt.MouseButton.LeftButton:
            self._move_to(index)
            self.activated.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves: dict[int, int] = {
            Qt.Key.Key_Up: self.current - 1,
            Qt.Key.Key_Down: self.current + 1,
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: len(self.rows),
        }
        if event.key() in moves:
            self._move_to(moves[event.key()])
            scroll_to(self, self.row_rect(self.current))
        elif self.rows and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.activated.emit(self.current)
        else:
            super().keyPressEvent(event)

    def _index_at(self, point: QPoint) -> int:
        index = point.y() // self.row_height
        return index if index < len(self.rows) else -1

    def _hover(self, index: int) -> None:
        if index != self._hovered:
            self._hovered = index
            self.update()

    def _move_to(self, index: int) -> None:
        self.current = max(0, min(index, len(self.rows) - 1))
        row = self.rows[self.current] if self.rows else None
        self.setAccessibleDescription(f"{row.label}, {row.figure}" if row else "")
        self.update()

    def _paint_row(self, painter: QPainter, index: int) -> None:
        row, area, colours = self.rows[index], QRectF(self.row_rect(index)), theme.colours()
        left = round(area.width() * _LABEL_SHARE)
        track = QRectF(left, area.center().y() - 6, area.width() - left - _FIGURE_WIDTH, 12)
        painter.setPen(Qt.PenStyle.NoPen)
        focused = self.hasFocus() and index == self.current
        if focused or index == self._hovered:
            painter.setBrush(QColor(colours.accent_soft if focused else colours.neutral_soft))
            painter.drawRoundedRect(area, 4, 4)
        if self._track:
            painter.setBrush(QColor(colours.raised))
            painter.drawRoundedRect(track, 3, 3)
        if row.value > 0:
            painter.setBrush(QColor(getattr(colours, self._colour)))
            length = max(2, track.width() * min(row.value, 1))
            painter.drawRoundedRect(QRectF(track.x(), track.y(), length, track.height()), 3, 3)
        if row.tick is not None:
            tick = QRectF(track.x() + (track.width() - 1.5) * row.tick, track.y() - 2, 1.5, 16)
            painter.fillRect(tick, QColor(colours.text))
        painter.setPen(QColor(colours.text))
        middle, words = area.center().y(), self._bold if row.bold else self._plain
        painter.setFont(self._plain.font)
        self._plain.figure(painter, row.figure, area.right() - 2, middle)
        painter.setFont(words.font)
        words.draw(painter, row.label, 0, middle, left - 6)


def scroll_to(widget: QWidget, part: QRect) -> None:
    """Bring a part of a widget into view, if it lies in a scroll area."""
    holder = widget.parentWidget()
    while holder is not None and not isinstance(holder, QScrollArea):
        holder = holder.parentWidget()
    if holder is not None and (body := holder.widget()) is not None:
        centre = widget.mapTo(body, part.center())
        holder.ensureVisible(centre.x(), centre.y(), 0, part.height() // 2 + 4)
