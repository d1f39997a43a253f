"""A forest plot. Only the rows in view are worked out and painted."""

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from pgmstudio.analysis.plots.forest import Forest, Tree

from .. import theme
from ..canvas.lettering import Lettering
from ..text import describe

ROW = 22
_FIGURES = 156
_TICK_ROOM = 36


class ForestPlot(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.forest: Forest | None = None
        self._words = Lettering(12, elide=Qt.TextElideMode.ElideMiddle)
        describe(self, "Forest plot", "The estimate for each item, given all rows and the findings")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setMinimumWidth(340)

    @property
    def in_view(self) -> range:
        first = self.verticalScrollBar().value()
        return range(first, min(first + self.verticalScrollBar().pageStep(), len(self.forest or ())))

    def show_forest(self, forest: Forest | None) -> None:
        self.forest = forest
        self._fit()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar = self.verticalScrollBar()
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            bar.setValue(0 if event.key() == Qt.Key.Key_Home else bar.maximum())
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        self.viewport().update()
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colours.surface))
            if self.forest is None:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._words.font)
            foot = ROW * len(self.in_view)
            ticks = self.forest.ticks
            crowded = len(ticks) > 1 and self._x(ticks[1][0]) - self._x(ticks[0][0]) < _TICK_ROOM
            for value, text in ticks[:: 1 + crowded]:
                painter.setPen(QColor(colours.border if value else colours.arc))
                painter.drawLine(QLineF(self._x(value), 0, self._x(value), foot))
                painter.setPen(QColor(colours.muted))
                self._words.draw(painter, text, self._x(value), foot + ROW / 2, 80, 0.5)
            for row, item in enumerate(self.in_view):
                self._paint_tree(painter, self.forest.tree(item), ROW * (row + 0.5))

    def _fit(self) -> None:
        rows = max(1, self.viewport().height() // ROW - 1)
        self.verticalScrollBar().setPageStep(rows)
        self.verticalScrollBar().setRange(0, max(0, len(self.forest or ()) - rows))

    @property
    def _left(self) -> float:
        return min(160, self.viewport().width() * 0.2)

    def _x(self, value: float) -> float:
        assert self.forest is not None
        low, high = self.forest.span
        share = min(max((value - low) / (high - low), 0), 1)
        return self._left + share * (self.viewport().width() - self._left - _FIGURES)

    def _paint_tree(self, painter: QPainter, tree: Tree, y: float) -> None:
        colours = theme.colours()
        painter.setPen(QColor(colours.text))
        self._words.draw(painter, tree.label, 6, y, self._left - 14)
        self._words.draw(painter, tree.figures, self.viewport().width() - 6, y, _FIGURES - 12, 1)
        painter.setPen(QPen(QColor(colours.accent), 2))
        painter.drawLine(QLineF(self._x(tree.low), y, self._x(tree.high), y))
        painter.fillRect(QRectF(self._x(tree.mean) - 4, y - 4, 8, 8), QColor(colours.accent))
        if tree.seen is not None:
            painter.setPen(QPen(QColor(colours.observed), 1.6))
            painter.drawEllipse(QPointF(self._x(tree.seen), y), 3.5, 3.5)
