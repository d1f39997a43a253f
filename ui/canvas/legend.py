"""Says in words what an arc with a ring at each end means, on the canvas and in pictures."""

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from pgmstudio.notation import UNDECIDED_ARC

from .. import theme
from .inks import ink
from .shapes import RADIUS, RING_RADIUS, scalable_font

_SAMPLE_WIDTH = 52


def legend_size() -> QSizeF:
    return QSizeF(_SAMPLE_WIDTH + QFontMetricsF(scalable_font(12)).horizontalAdvance(UNDECIDED_ARC) + 12, 26)


def paint_legend(painter: QPainter, corner: QPointF, colours: theme.Colours) -> None:
    rect = QRectF(corner, legend_size()).adjusted(0.5, 0.5, -0.5, -0.5)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(ink(colours.border), 1))
    painter.setBrush(ink(colours.surface))
    painter.drawRoundedRect(rect, RADIUS, RADIUS)
    ends = [QPointF(rect.left() + x, rect.center().y()) for x in (13, _SAMPLE_WIDTH - 12)]
    painter.setPen(QPen(ink(colours.arc), 1.25))
    painter.drawLine(QLineF(*ends))
    for end in ends:
        painter.drawEllipse(end, RING_RADIUS, RING_RADIUS)
    painter.setPen(ink(colours.text))
    painter.setFont(scalable_font(12))
    painter.drawText(rect.adjusted(_SAMPLE_WIDTH, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, UNDECIDED_ARC)


class Legend(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName(f"Arcs with rings. {UNDECIDED_ARC}")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(legend_size().toSize())
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_legend(painter, QPointF(), theme.colours())
