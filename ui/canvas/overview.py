"""A small map of the whole model, for when the view shows only a part."""

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QFrame

from ..text import describe
from .inks import ink
from .look import TITLES_ZOOM, Look
from .options import Option
from .painter import fitting, is_crowded
from .shapes import grown
from .sheet import Sheet

_LARGEST = QSize(220, 150)
_SMALLEST = QSize(70, 50)
_MARGIN = 12
_LAG_MS = 30


class Overview(QFrame):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._sheet = sheet
        self._picture = QPixmap()
        #: What the picture was made from.
        self._pictured: tuple[object, ...] = ()
        # A large model's map follows a moment later, so that an edit need not wait for both pictures.
        self._soon = QTimer(self, singleShot=True, interval=_LAG_MS)
        self._soon.timeout.connect(self._take_picture)
        self._soon.timeout.connect(self.update)
        self.setProperty("kind", "floating")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        describe(self, "Overview map", "The whole model. Click or drag to look at another part.")
        self.hide()
        sheet.moved.connect(self.follow)

    def follow(self) -> None:
        sheet, bounds = self._sheet, self._sheet.drawing.bounds
        wanted = sheet.options[Option.OVERVIEW] and not bounds.isEmpty()
        wanted = wanted and not sheet.scene_area().contains(bounds)
        if wanted:
            size = bounds.size().toSize().scaled(_LARGEST, Qt.AspectRatioMode.KeepAspectRatio)
            self.resize(size.expandedTo(_SMALLEST))
            self.move(
                sheet.width() - self.width() - _MARGIN, sheet.viewport().height() - self.height() - _MARGIN
            )
            self.update()
        self.setVisible(wanted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        to_model = fitting(self._sheet.drawing.bounds, self._room()).inverted()[0]
        self._sheet.look_at(to_model.map(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        sheet, accent = self._sheet, self._sheet.artist.colours.accent
        sources = sheet.drawing, sheet.session.findings, sheet.artist, self.size(), self.devicePixelRatioF()
        if sources != self._pictured:
            self._pictured = sources
            if is_crowded(sheet.drawing):
                self._soon.start()
            else:
                self._take_picture()
        seen = fitting(sheet.drawing.bounds, self._room()).mapRect(sheet.scene_area())
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setPen(QPen(ink(accent), 1))
            painter.setBrush(ink(accent, 0.12))
            painter.drawRect(seen.intersected(grown(QRectF(self.rect()), -3)))

    def _room(self) -> QRectF:
        return grown(QRectF(self.rect()), -7)

    def _take_picture(self) -> None:
        sheet, bounds = self._sheet, self._sheet.drawing.bounds
        self._picture = QPixmap(self.size() * self.devicePixelRatioF())
        self._picture.setDevicePixelRatio(self.devicePixelRatioF())
        self._picture.fill(Qt.GlobalColor.transparent)
        with QPainter(self._picture) as painter:
            painter.setTransform(fitting(bounds, self._room()))
            sheet.artist.paint(painter, sheet.drawing, Look(sheet.session.findings), bounds, TITLES_ZOOM / 2)
