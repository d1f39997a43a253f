"""Nodes with their states as small buttons, painted so that hundreds of them cost nothing."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from pgmstudio.model.findings import observed_state

from .. import theme
from ..charts.bars import scroll_to
from ..session import Session
from ..text import describe, literal
from .choices import Choice

LINE = 26
_PADDING, _GAP = 9, 4
_LABEL_SHARE = 0.42


class Pills(QWidget):
    chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.choices: Sequence[Choice] = ()
        self.places: list[QRect] = []
        #: Where each node's name stands, by the index of its first choice.
        self.names: dict[int, QRect] = {}
        #: The choice that Enter would take, or -1.
        self.current = -1
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        describe(self, "Possible findings", "Click a state to enter it, and again to retract it")

    def set_choices(self, choices: Sequence[Choice], current: int) -> None:
        self.choices, self.current = choices, current
        self._place()

    def step(self, by: int) -> None:
        if self.choices:
            self.current = max(0, min(self.current + by, len(self.choices) - 1))
            scroll_to(self, self.places[self.current])
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._place()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            beside = (
                each
                for each, place in zip(self.choices, self.places, strict=True)
                if place.bottom() >= event.y()
            )
            if (index := self._index_at(event.pos())) >= 0:
                tip = f"{self.choices[index].node.label}: {self.choices[index].text}"
            else:
                tip = next((f"{each.node.label}\n{each.node.description}".strip() for each in beside), "")
            QToolTip.showText(event.globalPos(), literal(tip), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position().toPoint())
        if index >= 0 and event.button() == Qt.MouseButton.LeftButton:
            self.chosen.emit(index)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, place in enumerate(self.places):
                if place.bottom() >= event.rect().top() and place.top() - LINE <= event.rect().bottom():
                    self._paint(painter, index)

    def _index_at(self, point: QPoint) -> int:
        return next((index for index, place in enumerate(self.places) if place.contains(point)), -1)

    def _place(self) -> None:
        left, metrics = round(self.width() * _LABEL_SHARE), self.fontMetrics()
        self.places, self.names = [], {}
        x, y = left, -LINE
        for index, choice in enumerate(self.choices):
            width = min(metrics.horizontalAdvance(choice.text) + 2 * _PADDING, self.width() - left)
            if index == 0 or self.choices[index - 1].node is not choice.node:
                # A long name has a line to itself.
                long = metrics.horizontalAdvance(choice.node.label) >= left - 6
                self.names[index] = QRect(0, y + LINE + 2, self.width() if long else left - 6, LINE - 4)
                x, y = left, y + LINE * (1 + long)
            elif x + width > self.width():
                x, y = left, y + LINE
            self.places.append(QRect(x, y + 2, width, LINE - 4))
            x += width + _GAP
        self.setFixedHeight(y + LINE)
        self.update()

    def _paint(self, painter: QPainter, index: int) -> None:
        choice, place, colours = self.choices[index], self.places[index], theme.colours()
        seen = observed_state(choice.node, self._session.findings.get(choice.node.name))
        entered, current = seen is not None and seen == choice.finding, index == self.current
        fill = colours.observed if entered else colours.accent_soft if current else colours.raised
        painter.setBrush(QColor(fill))
        painter.setPen(QColor(colours.accent if current else fill))
        painter.drawRoundedRect(place.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        painter.setPen(QColor(colours.on_observed if entered else colours.text))
        self._write(painter, place.adjusted(_PADDING, 0, 2 - _PADDING, 0), choice.text)
        if index in self.names:
            painter.setPen(QColor(colours.text))
            self._write(painter, self.names[index], choice.node.label)

    def _write(self, painter: QPainter, area: QRect, text: str) -> None:
        shown = self.fontMetrics().elidedText(
            " ".join(text.split()), Qt.TextElideMode.ElideMiddle, area.width()
        )
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, shown)
