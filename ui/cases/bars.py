"""Paired bars: for each state that is compared, one bar for each case."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pgmstudio.analysis.consultation.cases import Comparison
from pgmstudio.notation import percent

from .. import theme
from ..text import describe

_BAR, _HEADING, _GAP, _MARGIN, _FIGURE = 16, 20, 6, 12, 76
_LONGEST_NAME = 170


def case_colour(index: int) -> QColor:
    """Colours repeat, so each bar also bears its case's name."""
    colours = theme.colours()
    cycle = (colours.accent, colours.diagnosis, colours.success, colours.neutral, colours.warning)
    return QColor(cycle[index % len(cycle)])


class PairedBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        describe(
            self, "Paired bars", "Each state's probability in each case. The table has the same figures."
        )
        self._comparison = Comparison((), ())

    def draw(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self.setMinimumHeight(self._group_height() * len(comparison.rows))
        self.update()

    def _group_height(self) -> int:
        return _HEADING + _BAR * len(self._comparison.outcomes) + _GAP

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, comparison, height = theme.colours(), self._comparison, self._group_height()
        names = [outcome.case.name for outcome in comparison.outcomes]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(event.rect(), QColor(colours.surface))
            painter.setFont(theme.font(12))
            metrics = painter.fontMetrics()
            widest = max(map(metrics.horizontalAdvance, names), default=0) + 4
            left = 2 * _MARGIN + min(widest, _LONGEST_NAME, self.width() // 3) + 8
            length = self.width() - left - _FIGURE

            def write(text: str, colour: str, box: QRectF) -> None:
                painter.setPen(QColor(colour))
                shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, shown)

            first, last = event.rect().top() // height, event.rect().bottom() // height
            for row, (node, state) in enumerate(comparison.rows[first : last + 1], first):
                heading = QRectF(_MARGIN, row * height, self.width() - _MARGIN, _HEADING)
                write(f"{node.label}: {state}", colours.text, heading)
                for index, chance in enumerate(comparison.probabilities(node.name, state)):
                    top = heading.bottom() + _BAR * index
                    write(names[index], colours.muted, QRectF(2 * _MARGIN, top, left - 2 * _MARGIN - 8, _BAR))
                    figure = "impossible" if chance is None else f"{percent(chance)}%"
                    write(figure, colours.text, QRectF(left + length + 6, top, _FIGURE - 6, _BAR))
                    painter.setPen(Qt.PenStyle.NoPen)
                    for share, fill in ((1, QColor(colours.raised)), (chance or 0, case_colour(index))):
                        painter.setBrush(fill)
                        painter.drawRoundedRect(QRectF(left, top + 3, length * share, _BAR - 6), 2.5, 2.5)
