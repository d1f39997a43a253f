"""Paints a diagram, which can be zoomed, dragged and clicked."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QToolTip

from pgmstudio.analysis.structure.diagrams import LINE_HEIGHT, PADDING, Diagram

from .. import theme
from ..canvas.camera import ZOOM_STEP, Camera
from ..canvas.lettering import Lettering
from ..text import describe, literal

#: Below the first zoom text is left out, and below the second it is hard to read.
_TEXT_ZOOM, _READING_ZOOM = 0.3, 0.55
_PANS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (80, 0),
    Qt.Key.Key_Right: (-80, 0),
    Qt.Key.Key_Up: (0, 80),
    Qt.Key.Key_Down: (0, -80),
}
_ZOOMS: dict[int, int] = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


class Figure:
    """A diagram in Qt's own shapes. A worker makes it, as a large one takes a while."""

    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.boxes = np.array([shape.box for shape in diagram.shapes]).reshape(-1, 4)
        self.rects = [QRectF(x, y, right - x, bottom - y) for x, y, right, bottom in self.boxes.tolist()]
        #: By whether they were added to the model's own arcs.
        self.lines: dict[bool, list[QLineF]] = {False: [], True: []}
        for line in diagram.lines:
            self.lines[line.added] += [QLineF(*start, *end) for start, end in pairwise(line.points)]


class DiagramView(Camera):
    #: The names of the nodes that a clicked shape stands for; none for a click beside them all.
    picked = Signal(tuple)

    def __init__(self) -> None:
        super().__init__()
        self.selected: frozenset[str] = frozenset()
        self._plain, self._bold = Lettering(12), Lettering(12, QFont.Weight.DemiBold)
        self._pressed: QPointF | None = None
        self._dragged = False
        self.show_figure(Figure(Diagram()))
        describe(self, "Diagram", "Scroll or press + and − to zoom. Drag or use the arrows to move.")

    def show_figure(self, figure: Figure) -> None:
        self.diagram, self.rects = figure.diagram, figure.rects
        self._boxes, self._lines = figure.boxes, figure.lines
        self.viewport().update()

    def start_at(self, index: int) -> None:
        """All of the diagram if it can then be read, or else the part round this shape."""
        self.fit()
        if self.zoom < _READING_ZOOM and self.rects:
            self.look_at(self.content().center(), 0.8)
            self.bring_into_view(self.rects[index])

    def select(self, names: Iterable[str]) -> None:
        self.selected = frozenset(names)
        self.viewport().update()

    def holders(self) -> list[int]:
        """The shapes that hold all of the selected nodes or, of those that stand for one, any."""
        return [at for at in range(len(self.rects)) if self._is_lit(at)] if self.selected else []

    def show_selected(self) -> None:
        holders, area = self.holders(), self.scene_area()
        if holders and not any(area.contains(self.rects[at]) for at in holders):
            self.look_at(self.rects[holders[0]].center())

    def content(self) -> QRectF:
        if not self.rects:
            return QRectF()
        return QRectF(QPointF(*self._boxes[:, :2].min(axis=0)), QPointF(*self._boxes[:, 2:].max(axis=0)))

    def parts(self) -> Iterable[QRectF]:
        return ()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setTransform(self.viewportTransform())
            self._paint_area(painter, self.scene_area())

    def _paint_area(self, painter: QPainter, area: QRectF) -> None:
        colours, close = theme.colours(), self.zoom >= _TEXT_ZOOM
        painter.fillRect(area, QColor(colours.canvas))
        # Many lines are quick to draw only as rough hairlines.
        few = len(self.diagram.lines) < 1000
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, few)
        for added, lines in self._lines.items():
            pen = self._pen(colours.diagnosis if added else colours.arc, 1 if few else 0)
            pen.setStyle(Qt.PenStyle.DashLine if added else Qt.PenStyle.SolidLine)
            painter.setPen(pen)
            painter.drawLines(lines)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, close)
        shown = self._within(area)
        if not close:
            painter.setPen(self._pen(colours.arc, 0))
            painter.setBrush(QColor(colours.surface))
            painter.drawRects([self.rects[at] for at in shown])
            shown = [at for at in shown if self._is_lit(at) or self.diagram.shapes[at].weight > 0.1]
        for at in shown:
            self._paint(painter, at, close)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            moved = event.position() - self._pressed
            if self._dragged or moved.manhattanLength() >= QApplication.startDragDistance():
                self._pressed, self._dragged = event.position(), True
                self.pan(moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and not self._dragged and event.button() == Qt.MouseButton.LeftButton:
            at = self._at(event.position())
            self.picked.emit(() if at is None else self.diagram.shapes[at].names)
        self._pressed = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _PANS:
            self.pan(QPointF(*_PANS[event.key()]))
        elif event.key() in _ZOOMS:
            self.zoom_by(ZOOM_STEP ** _ZOOMS[event.key()])
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (at := self._at(QPointF(event.pos()))) is not None:
            QToolTip.showText(event.globalPos(), literal(self.diagram.shapes[at].tip), self)
            return True
        return super().viewportEvent(event)

    def _pen(self, colour: str, width: int) -> QPen:
        """As wide at every zoom, and at every scale of the screen."""
        pen = QPen(QColor(colour), width * self.devicePixelRatioF())
        pen.setCosmetic(True)
        return pen

    def _is_lit(self, at: int) -> bool:
        shape = self.diagram.shapes[at]
        if shape.kind in ("variable", "factor"):
            return shape.names[0] in self.selected
        return bool(self.selected) and self.selected.issubset(shape.names)

    def _within(self, area: QRectF) -> list[int]:
        left, top, right, bottom = self._boxes.T
        across = (left <= area.right()) & (right >= area.left())
        return [*map(int, np.flatnonzero(across & (top <= area.bottom()) & (bottom >= area.top())))]

    def _at(self, position: QPointF) -> int | None:
        point = self.to_scene(position)
        return max(self._within(QRectF(point, point)), default=None)

    def _paint(self, painter: QPainter, at: int, lettered: bool) -> None:
        shape, rect, colours, lit = self.diagram.shapes[at], self.rects[at], theme.colours(), self._is_lit(at)
        fill = {"factor": colours.neutral, "separator": colours.raised}.get(shape.kind, colours.surface)
        radius = {"variable": rect.height() / 2, "clique": 8}.get(shape.kind, 0)
        painter.setPen(self._pen(colours.accent, 2) if lit else self._pen(colours.arc, 1))
        painter.setBrush(QColor(colours.accent_soft if lit else fill))
        painter.drawRoundedRect(rect, radius, radius)
        if shape.kind == "clique":
            heat = QColor(colours.diagnosis)
            heat.setAlphaF(0.06 + 0.4 * shape.weight)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(heat)
            header = QRectF(rect.x() + 2, rect.y() + 2, rect.width() - 4, LINE_HEIGHT + PADDING - 2)
            painter.drawRoundedRect(header if lettered else rect, 6, 6)
        painter.setPen(QColor(colours.muted if shape.kind == "separator" else colours.text))
        for row, text in enumerate(shape.lines if lettered else ()):
            words = self._bold if shape.kind == "clique" and not row else self._plain
            painter.setFont(words.font)
            y = rect.y() + PADDING + (row + 0.5) * LINE_HEIGHT
            words.draw(painter, text, rect.center().x(), y, rect.width() - PADDING, 0.5)
