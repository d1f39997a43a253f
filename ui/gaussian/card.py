"""Paints the density on a continuous node's card."""

import math
from functools import cache, lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPen, QPolygonF, QTransform

from pgmstudio.analysis.plots.density import REACH, Density, axis
from pgmstudio.graph.cards import HEADER_HEIGHT, ROW_HEIGHT
from pgmstudio.model.findings import observed_value
from pgmstudio.model.intervals import quantity

from ..canvas.inks import ink
from ..canvas.lettering import Lettering
from ..canvas.look import Look, no_numbers
from ..canvas.shapes import Card
from ..theme import Colours

_MARGIN = 6.0
_AXIS_HEIGHT = 12.0
#: Below this zoom the ends of the axis cannot be read.
_AXIS_ZOOM = 0.6


class DensityPainter:
    def __init__(self, colours: Colours) -> None:
        self._colours = colours
        self._bold, self._plain = Lettering(11, QFont.Weight.DemiBold), Lettering(11)
        self._small = Lettering(9)

    def paint(self, painter: QPainter, card: Card, look: Look, zoom: float, colour: str) -> None:
        name = card.node.name
        value, prior = observed_value(look.findings.get(name)), look.prior_density(name)
        now = look.density(name) if value is None else Density.normal(value, 0)
        plot = card.rect.adjusted(_MARGIN, HEADER_HEIGHT + ROW_HEIGHT + 2, -_MARGIN, -_AXIS_HEIGHT)
        painter.fillRect(QRectF(plot.x(), plot.bottom(), plot.width(), 1), ink(self._colours.border))
        # A look without beliefs is the still picture, over which this is painted again.
        if now is None or look.density is no_numbers:
            return
        opacity = 0.3 if look.dimmed and value is None else 1.0
        ghost = look.ghost_density(name) if value is None else None
        if not look.findings or (prior is not None and prior.is_like(now)):
            prior = None
        # A preview leaves the scales alone, so that only its own outline moves.
        scaled = (now,) if prior is None else (now, prior)
        low, high = axis(*scaled)
        frame = _Frame(plot, low, high, max(each.peak for each in scaled))
        if prior is not None:
            frame.draw(painter, prior, _pen(self._colours.muted, 0.6 * opacity), None)
        fill = (colour, (0.4 if now.exact else 0.15) * opacity)
        frame.draw(painter, now, _pen(colour, opacity, dashed=not now.exact), fill)
        if ghost is not None and not ghost.is_like(now):
            painter.save()
            painter.setClipRect(plot, Qt.ClipOperation.IntersectClip)
            frame.draw(painter, ghost, _pen(self._colours.text, 0.7), None)
            painter.restore()
        self._figures(painter, card, now, value, opacity)
        if zoom >= _AXIS_ZOOM:
            painter.setPen(ink(self._colours.muted, opacity))
            painter.setFont(self._small.font)
            for end, x, align in ((low, plot.left(), 0), (high, plot.right(), 1)):
                self._small.draw(painter, f"{end:.12g}", x, plot.bottom() + 6.5, plot.width() / 2 - 6, align)

    def _figures(
        self, painter: QPainter, card: Card, now: Density, value: float | None, opacity: float
    ) -> None:
        row, unit = card.row(0).adjusted(_MARGIN, 1, -_MARGIN, 1), card.node.unit
        y, room = row.center().y(), row.width()
        painter.setPen(ink(self._colours.text, opacity))
        if value is not None:
            painter.setFont(self._bold.font)
            self._bold.draw(painter, quantity(value, unit), row.x(), y, room)
            return
        painter.setFont(self._plain.font)
        spread = f"SD {now.sd_text()}" if now.sd or not now.exact else "certain"
        self._plain.draw(painter, spread, row.right(), y, room, 1)
        self._plain.draw(painter, now.mean_text(unit), row.x(), y, room - self._plain.width(spread, room) - 6)


class _Frame:
    """Takes values and densities to the place of the plot."""

    def __init__(self, plot: QRectF, low: float, high: float, peak: float) -> None:
        self._left, self._bottom, self._height = plot.x(), plot.bottom(), plot.height()
        self._low, self._scale, self._peak = low, plot.width() / (high - low), peak

    def draw(self, painter: QPainter, density: Density, pen: QPen, fill: tuple[str, float] | None) -> None:
        if density.peak and self._peak:
            start, end = density.span
            width, height = (end - start) * self._scale, self._height * density.peak / self._peak
            shape = _bell() if density.is_bell else _outline(density)
            outline = QTransform(width, 0, 0, -height, self._x(start), self._bottom).map(shape)
            if fill is not None:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(ink(*fill))
                # The outline hides the steps of its edge, and smoothing is most of the cost.
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
                painter.drawPolygon(outline)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen)
            painter.drawPolyline(outline)
        if spikes := density.spikes:
            most = 1.0 if density.peak else max(share for _, share in spikes)
            painter.setPen(QPen(pen.color(), 1 if fill is None else 2, c=Qt.PenCapStyle.FlatCap))
            tops = ((self._x(value), self._bottom - self._height * share / most) for value, share in spikes)
            painter.drawLines([QLineF(x, self._bottom, x, top) for x, top in tops])

    def _x(self, value: float) -> float:
        return self._left + (value - self._low) * self._scale


@cache
def _pen(colour: str, opacity: float, dashed: bool = False) -> QPen:
    """One pixel at any zoom, which Qt draws many times faster than a wider line."""
    pen = QPen(ink(colour, opacity), 1, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    pen.setCosmetic(True)
    return pen


@cache
def _bell() -> QPolygonF:
    """The shape that all single normals share."""
    steps = (step / 32 for step in range(33))
    return _standing([QPointF(x, math.exp(-((REACH * (2 * x - 1)) ** 2) / 2)) for x in steps])


@lru_cache(maxsize=512)
def _outline(density: Density) -> QPolygonF:
    """In the unit square."""
    (values, heights), (low, high) = density.curve, density.span
    across, up = (values - low) / (high - low or 1), heights / density.peak
    return _standing(list(map(QPointF, across.tolist(), up.tolist())))


def _standing(points: list[QPointF]) -> QPolygonF:
    return QPolygonF([QPointF(0, 0), *points, QPointF(1, 0)])
