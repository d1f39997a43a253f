"""Paints ghosts in dashes, and the signs that say what an emphasis means without the help of colour."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPen

from ..theme import Colours
from .inks import ink, tint
from .lettering import Lettering
from .look import TITLES_ZOOM
from .shapes import RADIUS, Card, Link

_SIGN_RADIUS = 8.0


class GhostPainter:
    def __init__(self, colours: Colours) -> None:
        self._colours = colours
        self._title = Lettering(12, QFont.Weight.DemiBold)
        self._sign = Lettering(14, QFont.Weight.Bold)

    def node(self, painter: QPainter, card: Card, colour: str, zoom: float) -> None:
        painter.setPen(_dashes(colour, zoom))
        painter.setBrush(ink(tint(self._colours.canvas, colour, 0.07)))
        if card.compact:
            painter.drawEllipse(card.rect)
        else:
            painter.drawRoundedRect(card.rect, RADIUS, RADIUS)
        if zoom >= TITLES_ZOOM:
            centre = card.rect.center()
            painter.setPen(ink(colour))
            painter.setFont(self._title.font)
            self._title.draw(painter, card.node.label, centre.x(), centre.y(), card.rect.width() - 12, 0.5)

    def arc(self, painter: QPainter, link: Link, colour: str, zoom: float) -> None:
        if (arrow := link.arrow) is not None:
            painter.setPen(_dashes(colour, zoom))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawPath(arrow.shaft)
            painter.setPen(QPen(ink(colour), 1.2))
            painter.drawConvexPolygon(arrow.head)

    def sign(self, painter: QPainter, shape: Card | Link, sign: str, colour: str, zoom: float) -> None:
        """In a disc, which stays large enough to read from afar."""
        if isinstance(shape, Card):
            rect = shape.rect
            centre = QPointF(rect.left() + 6, rect.top() + 4) if shape.compact else rect.topLeft()
        elif shape.arrow is not None and shape.arrow.shaft.length():
            centre = shape.arrow.shaft.pointAtPercent(0.5)
        else:
            return
        painter.save()
        painter.translate(centre)
        scale = max(1.0, 0.8 / max(zoom, TITLES_ZOOM))
        painter.scale(scale, scale)
        if isinstance(shape, Card):
            # Clear of the title's first letter.
            painter.translate(-3, -3)
        painter.setPen(QPen(ink(self._colours.canvas), 1))
        painter.setBrush(ink(colour))
        painter.drawEllipse(QPointF(), _SIGN_RADIUS, _SIGN_RADIUS)
        painter.setPen(ink(self._colours.canvas))
        painter.setFont(self._sign.font)
        painter.drawText(QRectF(-10, -10.5, 20, 20), Qt.AlignmentFlag.AlignCenter, sign)
        painter.restore()


def _dashes(colour: str, zoom: float) -> QPen:
    return QPen(ink(colour), max(1.6, 1.2 / zoom), Qt.PenStyle.DashLine)
