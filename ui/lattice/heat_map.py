"""A lattice as coloured squares, with a legend, and a cursor that the pointer or the keys move."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from pgmstudio.model import Floats
from pgmstudio.model.lattice_recipe import Lattice

from .. import theme
from ..text import describe
from .shading import paint_dots, paint_legend, shaded

_TITLE, _LEGEND, _LARGEST_CELL = 26, 44, 72
_LEAST_RULED = 14
_KEY = Qt.Key
_STEPS = {_KEY.Key_Left: (0, -1), _KEY.Key_Right: (0, 1), _KEY.Key_Up: (-1, 0), _KEY.Key_Down: (1, 0)}
_ALIGN = Qt.AlignmentFlag


class HeatMap(QWidget):
    #: The cursor came to the cell with this number.
    pointed = Signal(int)
    #: A cell was clicked, and whether with Shift.
    clicked = Signal(int, bool)
    #: A cell, and the state whose number was typed, or -1 to clear its finding.
    typed = Signal(int, int)

    def __init__(self, name: str) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        describe(
            self, name, "Arrows move, Space or a digit sets a finding, and Delete or a right click clears it"
        )
        self.setMinimumSize(120, 120)
        self.grid = Lattice(1, 1)
        self.title = name
        #: With axes `(row, column, state)`.
        self.chances: Floats = np.zeros((1, 1, 2))
        #: The cells that have a dot.
        self.marked: list[int] = []
        self.faded = False
        self.cell = 0

    def point_at(self, cell: int) -> None:
        if cell != self.cell:
            self.cell = cell
            self.update()
            self.pointed.emit(cell)

    def area(self) -> QRectF:
        rows, columns = self.grid.rows, self.grid.columns
        room = self.height() - _TITLE - _LEGEND
        side = min((self.width() - 8) / columns, room / rows, _LARGEST_CELL)
        width, height = side * columns, side * rows
        return QRectF((self.width() - width) / 2, _TITLE + (room - height) / 2, width, height)

    def square(self, cell: int) -> QRectF:
        area, (row, column) = self.area(), divmod(cell, self.grid.columns)
        side = area.width() / self.grid.columns
        return QRectF(area.left() + column * side, area.top() + row * side, side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area = theme.colours(), self.area()
        with QPainter(self) as painter:
            painter.setOpacity(0.6 if self.faded else 1)
            painter.drawImage(area, shaded(self.chances, colours))
            painter.setOpacity(1)
            if self.square(0).width() >= _LEAST_RULED:
                painter.setPen(QColor(colours.surface))
                painter.drawRects([self.square(cell) for cell in range(self.grid.size)])
            painter.setPen(QColor(colours.border))
            painter.drawRect(area)
            painter.setPen(QColor(colours.text))
            painter.setFont(theme.font(13, QFont.Weight.DemiBold))
            painter.drawText(
                QRectF(0, area.top() - _TITLE, self.width(), _TITLE), _ALIGN.AlignCenter, self.title
            )
            width = min(self.width() - 8, 360)
            bar = QRectF((self.width() - width) / 2, area.bottom() + 10, width, 10)
            paint_legend(painter, bar, self.grid, colours)
            paint_dots(painter, area, self.grid, self.marked, colours)
            if self.hasFocus() or self.underMouse():
                painter.setPen(QPen(QColor(colours.text), 2))
                painter.drawRect(self.square(self.cell))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (cell := self._cell_at(event.position())) is not None:
            self.point_at(cell)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (cell := self._cell_at(event.position())) is not None:
            self.point_at(cell)
            if event.button() == Qt.MouseButton.LeftButton:
                self.clicked.emit(cell, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
            elif event.button() == Qt.MouseButton.RightButton:
                self.typed.emit(cell, -1)

    def leaveEvent(self, event: QEvent) -> None:
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, grid = _KEY(event.key()), self.grid
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if key in _STEPS:
            place = np.add(divmod(self.cell, grid.columns), np.multiply(_STEPS[key], 10 if shift else 1))
            self.point_at(int(np.ravel_multi_index(tuple(place), (grid.rows, grid.columns), mode="clip")))
        elif key in (_KEY.Key_Space, _KEY.Key_Return, _KEY.Key_Enter):
            self.clicked.emit(self.cell, shift)
        elif key in (_KEY.Key_Delete, _KEY.Key_Backspace):
            self.typed.emit(self.cell, -1)
        elif 0 <= (state := event.key() - _KEY.Key_1.value) < len(grid.states):
            self.typed.emit(self.cell, state)
        else:
            event.ignore()

    def _cell_at(self, point: QPointF) -> int | None:
        first = self.square(0)
        offset = (point - first.topLeft()) / first.width()
        inside = 0 <= offset.x() < self.grid.columns and 0 <= offset.y() < self.grid.rows
        return int(offset.y()) * self.grid.columns + int(offset.x()) if inside else None
