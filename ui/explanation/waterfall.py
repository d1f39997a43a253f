"""The steps from prior to posterior, each with its weight and the answer without it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from pgmstudio.notation import percent

from .. import theme
from ..charts.bars import ROW_HEIGHT, Bar, BarList
from ..text import describe, label

if TYPE_CHECKING:
    from pgmstudio.analysis.consultation.explanation import Explanation, Step

_COLUMN = 50
_TWO_LINES = 32
#: The labels take what they need, between these shares of the room beside the figures.
_LABEL_SHARES = 0.5, 0.78
_COLUMNS = {
    "So far": "The probability given this finding and those above it",
    "Weight": "The weight of evidence in bits, given all the other findings. +1 doubles the odds, "
    "-1 halves them, ∞ settles the matter, and a dash means that there is nothing to compare",
    "Without": "The probability given all the findings but this one",
}


def headings() -> QWidget:
    line = QWidget()
    row = QHBoxLayout(line)
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(0)
    row.addWidget(label("STEP BY STEP", "section"), 1)
    for title, tip in _COLUMNS.items():
        heading = label(title, "section")
        heading.setFixedWidth(_COLUMN)
        heading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        describe(heading, title, tip)
        row.addWidget(heading)
    return line


class Waterfall(BarList):
    """A step's bar runs from its `tick` to its `value`. The first and last rows are totals, from 0."""

    def __init__(self) -> None:
        super().__init__("Waterfall", "How each finding moves the probability. Click one to see its node")
        self.figures: list[tuple[str, ...]] = []
        self._widest = 0

    def show_steps(self, why: Explanation) -> None:
        self.figures = [
            (_share(why.prior),),
            *((_share(step.after), step.weight, _share(step.without)) for step in why.steps),
            (_share(why.posterior),),
        ]
        self.set_rows(
            [
                Bar("Before any finding", why.prior, _share(why.prior), tip="The prior probability"),
                *(
                    Bar(step.label, step.after, _share(step.after), step.before, _tip(step))
                    for step in why.steps
                ),
                Bar("Now", why.posterior, _share(why.posterior), tip="The posterior probability", bold=True),
            ]
        )
        metrics = QFontMetrics(theme.font(12))
        self._widest = max(metrics.horizontalAdvance(row.label) + 8 for row in self.rows)
        self._fit_rows()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_rows()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in range(len(self.rows)):
                if self.row_rect(index).intersects(event.rect()):
                    self._paint_step(painter, index)

    def _label_width(self) -> int:
        room = self.width() - len(_COLUMNS) * _COLUMN
        return round(max(room * _LABEL_SHARES[0], min(self._widest, room * _LABEL_SHARES[1])))

    def _fit_rows(self) -> None:
        self.row_height = _TWO_LINES if self._widest > self._label_width() else ROW_HEIGHT
        self.set_rows(self.rows)

    def _paint_step(self, painter: QPainter, index: int) -> None:
        row, area, colours = self.rows[index], QRectF(self.row_rect(index)), theme.colours()
        room, left = area.width() - len(_COLUMNS) * _COLUMN, self._label_width()
        track = QRectF(left, area.top(), room - left, area.height())
        painter.fillRect(track, QColor(colours.raised))
        if self.hasFocus() and index == self.current:
            painter.fillRect(area, QColor(colours.accent_soft))

        start, end = (track.left() + (track.width() - 2) * value for value in (row.tick or 0, row.value))
        colour = colours.neutral if row.tick is None else colours.diagnosis if end > start else colours.accent
        bar = QRectF(min(start, end), area.center().y() - 6, max(abs(end - start), 1.5), 12)
        painter.fillRect(bar, QColor(colour))
        painter.setPen(QColor(colours.muted))
        if index > 0:
            joint = end if row.tick is None else start
            painter.drawLine(QPointF(joint, area.top()), QPointF(joint, bar.top()))
        if index < len(self.rows) - 1:
            painter.drawLine(QPointF(end, bar.bottom()), QPointF(end, area.bottom()))

        painter.setPen(QColor(colours.text))
        painter.setFont(theme.font(12, QFont.Weight.DemiBold if row.bold else QFont.Weight.Normal))
        words = wrapped(row.label, painter.fontMetrics(), left - 6)
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, words)
        for column, figure in enumerate(self.figures[index]):
            cell = QRectF(room + column * _COLUMN, area.top(), _COLUMN, area.height())
            painter.drawText(cell, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, figure)


def wrapped(text: str, metrics: QFontMetrics, width: int) -> str:
    """In two lines at most. The second keeps its end, which is the finding's state."""
    words = text.split()
    fitting = 1
    while fitting < len(words) and metrics.horizontalAdvance(" ".join(words[: fitting + 1])) <= width:
        fitting += 1
    lines = (" ".join(part) for part in (words[:fitting], words[fitting:]) if part)
    return "\n".join(metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, width) for line in lines)


def _share(probability: float | None) -> str:
    return "\N{EN DASH}" if probability is None else f"{percent(probability)}%"


def _tip(step: Step) -> str:
    weight = "none, as the others settle the matter" if step.bits is None else f"{step.weight} bits"
    lines = [step.label, f"From {_share(step.before)} to {_share(step.after)}, after those above it"]
    if step.without is None:
        lines.append("Without it the other findings are impossible")
    else:
        lines += f"Weight given all the others: {weight}", f"Without it: {_share(step.without)}"
    if step.alone is not None:
        lines.append(f"On its own: {_share(step.alone)}")
    return "\n".join(lines)
