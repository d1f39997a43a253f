"""Dragging the end of a bar to where its probability should be."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from pgmstudio.model.entry import shown
from pgmstudio.model.findings import observed_state
from pgmstudio.notation import approximate

from .editing import Editing
from .gestures import Gesture
from .inks import ink
from .look import Look
from .sheet import Sheet

#: A drag stops short of certainty, which no tuning can give.
_NEAREST_END = 0.001


def bar_end(sheet: Sheet, name: str, row: int) -> QPointF | None:
    """Where a state's grip is. There is none on a bar that is out of date, approximate or settled."""
    card, reasoner = sheet.drawing.cards[name], sheet.session.reasoner
    if sheet.session.network.undirected:
        return None
    beliefs = reasoner.vector(reasoner.beliefs, name) if reasoner.fresh else None
    if beliefs is None or approximate(beliefs):
        return None
    if observed_state(card.node, sheet.session.findings.get(name)) is not None:
        return None
    bar = card.bars(beliefs)[row]
    return QPointF(bar.right(), bar.center().y())


def paint_grip(sheet: Sheet, painter: QPainter, centre: QPointF, held: bool) -> None:
    colours, pixel = sheet.artist.colours, 1 / min(sheet.zoom, 1)
    painter.setPen(QPen(ink(colours.accent), 1.2 * pixel))
    painter.setBrush(ink(colours.accent if held else colours.surface))
    painter.drawRoundedRect(QRectF(centre.x() - 2.5 * pixel, centre.y() - 6.5, 5 * pixel, 13), 2, 2)


class DragBar(Gesture):
    """Changes nothing itself: it ends by telling `then` the node, the state and the probability."""

    cursor = Qt.CursorShape.SizeHorCursor
    scrolls = False

    def __init__(
        self, editing: Editing, start: QPointF, name: str, row: int, then: Callable[[str, str, float], None]
    ) -> None:
        super().__init__(editing, start)
        self._card, self._then = self.sheet.drawing.cards[name], then
        self._state, self._track = self._card.node.states[row], self._card.bars()[row]

    def move(self, point: QPointF) -> None:
        super().move(point)
        corner = self.sheet.to_view(self._track).topLeft().toPoint() - QPoint(0, 36)
        self.sheet.bubble.say(f"{self._state} should be {shown(self._goal())}", corner)

    def finish(self) -> None:
        self._then(self._card.node.name, self._state, self._goal())

    def paint(self, painter: QPainter, look: Look, area: QRectF) -> None:
        super().paint(painter, look, area)
        bar = QRectF(self._track)
        bar.setWidth(bar.width() * self._goal())
        painter.fillRect(bar, ink(self.sheet.artist.colours.accent, 0.45))
        paint_grip(self.sheet, painter, QPointF(bar.right(), bar.center().y()), held=True)

    def _goal(self) -> float:
        share = round((self.point.x() - self._track.left()) / self._track.width(), 2)
        return min(max(share, _NEAREST_END), 1 - _NEAREST_END)
