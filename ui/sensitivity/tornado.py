"""The tornado chart: for each entry, the range of the answer as that entry varies."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from pgmstudio.analysis.sensitivity.entries import Swing
from pgmstudio.model.entry import shown

from .. import theme
from ..charts.bars import Bar, BarList

_LABEL_SHARE = 0.5
_VALUE_WIDTH = 66
_FIGURE_WIDTH = 64
_LEFT = Qt.AlignmentFlag.AlignVCenter
_RIGHT = _LEFT | Qt.AlignmentFlag.AlignRight
#: Fields of `theme.Colours`, for an entry lowered and raised.
LOWERED, RAISED = "accent", "diagnosis"


class Tornado(BarList):
    """The raised entry's bar is also the thicker one, so that colour is not alone."""

    def __init__(self) -> None:
        super().__init__("Tornado chart", "The entries that matter most. Click one to go to its cell")
        self.swings: Sequence[Swing] = ()
        self._now = 0.0

    def show_swings(self, swings: Sequence[Swing], now: float) -> None:
        self.swings, self._now = swings, now
        self.set_rows([_bar(swing) for swing in swings])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for index in range(len(self.rows)):
                if self.row_rect(index).intersects(event.rect()):
                    self._paint_swing(painter, index)

    def _paint_swing(self, painter: QPainter, index: int) -> None:
        swing, area, colours = self.swings[index], QRectF(self.row_rect(index)), theme.colours()
        if self.hasFocus() and index == self.current:
            painter.fillRect(area, QColor(colours.accent_soft))
        elif index == self._hovered:
            painter.fillRect(area, QColor(colours.neutral_soft))
        names = round(area.width() * _LABEL_SHARE)
        left, width = names + _FIGURE_WIDTH + 12, area.width() - names - 2 * _FIGURE_WIDTH - 12
        least, most = min(each.low for each in self.swings), max(each.high for each in self.swings)

        def x(answer: float) -> float:
            return left + width * (answer - least) / (most - least)

        for answer, colour, half in ((swing.if_lowered, LOWERED, 4), (swing.if_raised, RAISED, 7)):
            corners = (
                QPointF(x(self._now), area.center().y() - half),
                QPointF(x(answer), area.center().y() + half),
            )
            painter.fillRect(QRectF(*corners).normalized(), QColor(getattr(colours, colour)))
        painter.fillRect(QRectF(x(self._now) - 0.5, area.top(), 1, area.height()), QColor(colours.text))

        painter.setFont(theme.font(12))
        painter.setPen(QColor(colours.warning if swing.entry.placeholder else colours.text))
        words = " ".join(self.rows[index].label.split())
        elided = painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, names - _VALUE_WIDTH)
        painter.drawText(area, _LEFT, elided)
        painter.setPen(QColor(colours.muted))
        painter.drawText(QRectF(0, area.top(), names, area.height()), _RIGHT, shown(swing.entry.value))
        painter.setPen(QColor(colours.text))
        painter.drawText(QRectF(0, area.top(), x(swing.low) - 5, area.height()), _RIGHT, shown(swing.low))
        painter.drawText(area.adjusted(x(swing.high) + 5, 0, 0, 0), _LEFT, shown(swing.high))


def _bar(swing: Swing) -> Bar:
    entry = swing.entry
    name = f"{'Placeholder: ' if entry.placeholder else ''}{entry.label}"
    tip = (
        f"{name}\nThe entry is {shown(entry.value)}.\n"
        f"Lowered to {shown(swing.lowered)}, the answer is {shown(swing.if_lowered)}.\n"
        f"Raised to {shown(swing.raised)}, the answer is {shown(swing.if_raised)}.\n"
        f"Derivative: {swing.derivative:.3g}"
    )
    return Bar(name, swing.high - swing.low, f"{shown(swing.low)} to {shown(swing.high)}", tip=tip)
